import EspalierCommandLine

#if Hub
  let program: Program = Program(
    summary: "the server that a person's devices sync through",
    example: "espalier-hub token create ana --db hub.db && espalier-hub serve --db hub.db",
    groups: [
      ("Hub", [.serve, .token, .user, .tree, .copy]),
      ("Client", [.remoteHub, .syncWithHub, .shareOnHub]),
      ("Care", [.completions]),
    ])
#else
  let program: Program = Program(
    summary: "the client of a hub; `swift build --traits Hub` builds its server too",
    example: "espalier-hub sync https://hub.example.org --token-file token",
    groups: [
      ("Client", [.remoteHub, .syncWithHub, .treeOnHub, .shareOnHub]), ("Care", [.completions]),
    ])
#endif

program.runAndExit()
