/// A shell's completion script. It hands the words to the program, so it never falls behind the commands.
enum CompletionScript: String, CaseIterable, CustomStringConvertible {
  case bash, zsh, fish

  var description: String { rawValue }

  func text(for program: String) -> String {
    let function = "_" + program.split(separator: "-").joined(separator: "_")
    switch self {
    case .bash:
      return #"""
        \#(function)() {
          local kind word rest words=("${COMP_WORDS[@]:1:COMP_CWORD}")
          [[ ${COMP_WORDS[COMP_CWORD]} != = ]] || words+=("")
          COMPREPLY=()
          {
            read -r kind
            while read -r word rest; do COMPREPLY+=("$word"); done
          } < <(\#(program) completions --for -- "${words[@]}" 2>/dev/null)
          [[ $kind == files ]] || compopt +o default 2>/dev/null
        }
        complete -o default -F \#(function) \#(program)
        """#
    case .zsh:
      return #"""
        #compdef \#(program)
        \#(function)() {
          local -a typed lines
          typed=("${(@)words[2,CURRENT]}")
          compset -P '--[^=]#=' && typed[-1]=("${IPREFIX%=}" "$PREFIX")
          lines=(${(f)"$(\#(program) completions --for -- "${typed[@]}" 2>/dev/null)"})
          if [[ $lines[1] == files ]]; then
            _files
          else
            lines=("${(@)${(@)${(@)lines[2,-1]}%$'\t'}/$'\t'/:}")
            _describe \#(program) lines
          fi
        }
        if [[ $funcstack[1] == _\#(program) ]]; then \#(function) "$@"; else compdef \#(function) \#(program); fi
        """#
    case .fish:
      return #"""
        function \#(function)
            set -l words (commandline -opc)
            set -l typed (commandline -ct)
            set -l prefix (string match -r -- '^--[^=]+=' "$typed")
            if set -q prefix[1]
                set -a words (string trim -r -c = -- $prefix)
                set typed (string replace -- $prefix '' $typed)
            end
            set -l lines (\#(program) completions --for -- $words[2..] "$typed" 2>/dev/null)
            if test "$lines[1]" = files
                printf '%s\n' "$prefix"(__fish_complete_path "$typed")
            else
                printf '%s\n' "$prefix"$lines[2..]
            end
        end
        complete -c \#(program) -f -a '(\#(function))'
        """#
    }
  }
}
