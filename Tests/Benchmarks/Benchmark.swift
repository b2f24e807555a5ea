import EspalierSQLite
import Foundation

/// Runs each group of measures on each tree, and prints the table.
struct Benchmark {
  static let groups: [(name: String, measure: @Sendable (Subject) async throws -> [Finding])] = [
    ("import", ImportMeasures.run), ("packaging", PackagingMeasures.run),
    ("documents", DocumentMeasures.run), ("duckdb", DuckDBMeasures.run),
    ("window", WindowMeasures.run), ("toggle", ToggleMeasures.run),
    ("stream", StreamMeasures.run), ("commands", CommandMeasures.run),
    ("selection", SelectionMeasures.run), ("sync", SyncMeasures.run),
    ("queries", QueryMeasures.run), ("analysis", AnalysisMeasures.run),
    ("browse", BrowseMeasures.run), ("model", ModelMeasures.run),
    ("treesync", TreeSyncMeasures.run),
    // Last, because they change the tree.
    ("levels", LevelMeasures.run), ("reload", ReloadMeasures.run), ("edits", EditMeasures.run),
  ]

  static let groupNames: [String] =
    groups.map(\.name) + ["shapes", "scale", "readers", "hub", "postgres"]

  let settings: Settings

  /// Returns whether every need is met.
  func run() async throws -> Bool {
    let folder = FileManager.default.temporaryDirectory.appending(path: "espalier-bench-\(UUID())")
    try FileManager.default.createDirectory(at: folder, withIntermediateDirectories: true)
    defer { try? FileManager.default.removeItem(at: folder) }
    return try await measure(in: folder)
  }

  private func measure(in folder: URL) async throws -> Bool {
    print(
      "SQLite \(Connection.libraryVersion), \(ProcessInfo.processInfo.activeProcessorCount) cores")
    let sources: [(name: String, path: () throws -> String)] = [
      settings.realTree.map { path in (URL(filePath: path).lastPathComponent, { path }) }
        ?? ("bushy", { try SyntheticTree.bushy.write(nodes: settings.nodes, in: folder) }),
      (
        "wide",
        {
          try SyntheticTree.wide.write(
            nodes: min(settings.nodes, SyntheticTree.million), in: folder)
        }
      ),
    ]
    var meetsEveryNeed = true
    func report(_ finding: Finding) {
      print(finding.tableRow)
      fflush(nil)
      meetsEveryNeed = meetsEveryNeed && finding.meetsNeed
    }
    for source in sources where Self.groups.contains(where: { settings.groups.contains($0.name) }) {
      var subject = try Subject(source: source.path(), folder: folder, espalier: settings.espalier)
      subject.isReal = subject.source == settings.realTree

      try Crowd.add(users: settings.users, to: subject)
      print(
        "\n\(source.name): \(subject.figures.nodeCount) nodes, depth \(subject.figures.depth), \(settings.users) other users\n"
      )
      print(Finding.header)
      for group in Self.groups where settings.groups.contains(group.name) {
        for finding in try await group.measure(subject) { report(finding) }
      }
    }
    if settings.groups.contains("shapes") {
      print("\nshapes\n\n\(Finding.header)")
      try ShapeMeasures.run(folder: folder).forEach(report)
    }
    if settings.groups.contains("scale") {
      print(
        "\nscale: bushy trees of \(10 * SyntheticTree.million) nodes against \(SyntheticTree.million)\n\n\(Finding.header)"
      )
      try ScaleMeasures.run(folder: folder, espalier: settings.espalier).forEach(report)
    }
    if settings.groups.contains("readers") {
      let nodes = SyntheticTree.million * 5 / 2
      print("\nreaders: \(nodes) nodes against \(nodes / 10)\n\n\(Finding.header)")
      try ReaderMeasures.run(
        nodes: nodes, folder: folder, espalier: settings.espalier, report: report)
    }
    for (name, measure) in [("hub", HubMeasures.onFile), ("postgres", HubMeasures.onPostgres)]
    where settings.groups.contains(name) {
      print("\n\(name)\n\n\(Finding.header)")
      let own = folder.appending(path: name)
      try FileManager.default.createDirectory(at: own, withIntermediateDirectories: false)
      for finding in try await measure(own, settings.espalier) { report(finding) }
    }
    return meetsEveryNeed
  }
}
