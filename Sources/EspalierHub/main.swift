import EspalierCommandLine

#if Hub
  let serverCommands: [(title: String, commands: [Command])] = [("Hub", [.serve, .token])]
  let example: String =
    "espalier-hub token create ana --db hub.db && espalier-hub serve --db hub.db"
#else
  let serverCommands: [(title: String, commands: [Command])] = []
  let example: String = "espalier-hub sync https://hub.example.org --token-file token"
#endif

Program(
  summary: serverCommands.isEmpty
    ? "the client of a hub; `swift build --traits Hub` builds its server too"
    : "the server that a person's devices sync through", example: example,
  groups: serverCommands + [
    ("Client", [.syncWithHub, .joinFromHub, .shareOnHub]), ("Care", [.completions]),
  ]
).runAndExit()
