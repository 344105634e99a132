# Completes commands, flags and their choices from the program's own help, and anything else as a file.
_clproof() {
  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} choices
  if ((COMP_CWORD == 1)) && [[ $word != -* ]]; then
    choices=$("$1" --help 2>/dev/null | sed -n 's/^  \([a-z][a-z-]*\) .*/\1/p')
  elif [[ $word == -* ]]; then
    choices=$("$1" "${COMP_WORDS[@]:1:COMP_CWORD > 1}" --help 2>/dev/null |
      sed -n 's/^  \(-[^ ]*\).*/\1/p' | tr , '\n')
  elif [[ $previous =~ ^--[a-z-]+$ ]]; then
    choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null |
      sed -n "s/^  \\(-.,\\)\\?$previous \\([^ ]*|[^ ]*\\).*/\\2/p" | tr '|' '\n' | grep '^[a-z0-9]')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _clproof clproof
