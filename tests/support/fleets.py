"""Several local ranks, each with a PoCL device of its own."""

import json
import os
import shlex
import subprocess
from pathlib import Path

from support import PROGRAM

NO_DRIVER = {"OCL_ICD_VENDORS": "absent"}


def started(words, *ranks, kill_delay=0):
    """Each of `ranks` is what that rank's environment adds.

    Whenever a job fails, mpirun waits twice for `kill_delay` seconds. Its own default is 1.
    """
    line = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]
    line += ["--mca", "pml", "ob1", "--mca", "btl", "self,vader", "-n", str(len(ranks))]
    line += ["--mca", "odls_base_sigkill_timeout", str(kill_delay)]
    # Open MPI 5.0.7 crashes when each rank has its own command, so a shell picks the environment.
    for rank, env in enumerate(ranks):
        exports = (f"export {name}={shlex.quote(value)}\n" for name, value in env.items())
        Path(f"rank{rank}.sh").write_text("".join(exports))
    line += ["sh", "-c", '. ./rank$OMPI_COMM_WORLD_RANK.sh && exec "$@"', "sh"]
    line += [f"{PROGRAM}-fleet", *words.split()]
    devices = {"POCL_DEVICES": "pthread pthread pthread pthread"}
    # Open MPI 4 and 5 each have their own way to keep quiet about a rank's exit code.
    quiet = {"OMPI_MCA_orte_execute_quiet": "1", "PRTE_MCA_prte_execute_quiet": "1"}
    pipe = subprocess.PIPE
    return subprocess.Popen(
        line, env=os.environ | devices | quiet, stdout=pipe, stderr=pipe, text=True
    )


def finished(job, code):
    try:
        stdout, stderr = job.communicate(timeout=200)
    finally:
        job.terminate()
    assert code is None or job.returncode == code, stdout + stderr
    return subprocess.CompletedProcess(job.args, job.returncode, stdout, stderr)


def fleet(words, *ranks, code=0):
    return finished(started(words, *ranks), code)


def ranks_of(words, *ranks, code=0):
    return json.loads(fleet(words + " --json", *ranks, code=code).stdout)["ranks"]


FORK_KILLERS = {
    # As some fabrics do.
    "mpi": """
        int MPI_Init_thread(int* count, char*** words, int wanted, int* provided) {
          int (*init)(int*, char***, int, int*) = dlsym(RTLD_NEXT, "PMPI_Init_thread");
          const int status = init(count, words, wanted, provided);
          pthread_atfork(abort, 0, 0);
          return status;
        }""",
    "worker": """
        __attribute__((constructor)) static void start(int count, char** words) {
          if (count == 2 && strcmp(words[1], "worker") == 0) pthread_atfork(abort, 0, 0);
        }""",
}


def fork_killer(kind):
    """A library for LD_PRELOAD that aborts a process if it forks."""
    headers = "".join(f"#include <{name}.h>\n" for name in ["dlfcn", "pthread", "stdlib", "string"])
    library = os.path.abspath(f"{kind}.so")
    line = ["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", "-o", library, "-xc", "-"]
    subprocess.run(line, input=headers + FORK_KILLERS[kind], text=True, check=True)
    return library
