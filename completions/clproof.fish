# Completes commands and flags from the program's own help, and anything else as a file.
function __clproof_from_help
    set -l words (commandline -opc)
    if test (count $words) = 1
        $words --help 2>/dev/null | string replace -rf '^  ([a-z][a-z-]*) +' '$1\t'
    else if string match -q -- '-*' (commandline -ct)
        $words[1..2] --help 2>/dev/null | string replace -rf '^  (-\S+).*' '$1' | string split -- ,
    end
end
complete -c clproof -n __fish_use_subcommand -f
complete -c clproof -a '(__clproof_from_help)'
