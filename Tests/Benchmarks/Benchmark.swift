import EspalierSQLite
import Foundation

/// Runs the chosen groups of measures, and prints a table of what they find.
struct Benchmark {
  /// Measures that are taken on a tree, under the name that `--only` knows them by.
  private typealias TreeGroup = (
    name: String, measure: @Sendable (Subject) async throws -> [Finding]
  )

  /// Names the group that takes just the ten headline figures, on the first tree alone.
  static let headline: String = "headline"

  /// Names the group about the cost of a tree's past, which also runs on the first tree alone.
  private static let history: String = "history"

  /// Names the group about views, which also runs on the first tree alone.
  private static let views: String = "views"

  /// Lists the groups that a run takes by default, which is all but the headline.
  static let groupNames: [String] =
    treeGroups.map(\.name) + [views, history, "hub", "postgres", "documents"]

  /// Lists the groups in the order in which they run. The last two change the tree.
  private static let treeGroups: [TreeGroup] = [
    ("import", ImportMeasures.run), ("formats", FormatMeasures.run),
    ("duckdb", DuckDBMeasures.run), ("window", WindowMeasures.run),
    ("toggle", ToggleMeasures.run), ("export", ExportMeasures.run),
    ("ticks", TickMeasures.run), ("sync", SyncMeasures.run),
    ("lookups", LookupMeasures.run), ("analysis", AnalysisMeasures.run),
    ("browse", BrowseMeasures.run), ("model", ModelMeasures.run),
    ("treesync", TreeSyncMeasures.run), ("levels", LevelMeasures.run),
    ("folder", FolderMeasures.run), ("reload", ReloadMeasures.run), ("edits", EditMeasures.run),
  ]

  private let settings: Settings
  /// Holds every file of the run, and is removed at its end.
  private let folder: URL
  private var meetsEveryNeed: Bool = true

  /// Takes the measures, and returns whether every need is met.
  static func run(_ settings: Settings) async throws -> Bool {
    let folder = FileManager.default.temporaryDirectory.appending(path: "espalier-bench-\(UUID())")
    try FileManager.default.createDirectory(at: folder, withIntermediateDirectories: true)
    defer { try? FileManager.default.removeItem(at: folder) }
    print(
      "SQLite \(Connection.libraryVersion), \(ProcessInfo.processInfo.activeProcessorCount) cores")
    var benchmark = Benchmark(settings: settings, folder: folder)
    try await benchmark.measureTrees()
    try await benchmark.measureHubs()
    return benchmark.meetsEveryNeed
  }

  private init(settings: Settings, folder: URL) {
    self.settings = settings
    self.folder = folder
  }

  /// Measures the real tree or else a bushy one, and then a wide one.
  private mutating func measureTrees() async throws {
    let isHeadline = settings.groups == [Self.headline]
    let groups = Self.treeGroups.filter { settings.groups.contains($0.name) }
    let takesHistory = settings.groups.contains(Self.history)
    let takesViews = settings.groups.contains(Self.views)
    guard isHeadline || takesHistory || takesViews || !groups.isEmpty else { return }
    let first = try prepare(
      settings.realTree ?? SyntheticTree.bushy.write(nodes: settings.nodes, in: folder))
    if isHeadline { return try HeadlineMeasures.run(first) { report($0) } }
    if takesViews { report(try ViewMeasures.run(first)) }
    for group in groups { report(try await group.measure(first)) }
    if takesHistory {
      try await HistoryMeasures.run(first, divisor: settings.divisor) { report($0) }
    }
    guard !groups.isEmpty else { return }
    let wide = try prepare(
      SyntheticTree.wide.write(nodes: min(settings.nodes, SyntheticTree.million), in: folder))
    for group in groups { report(try await group.measure(wide)) }
  }

  /// Measures a hub on a file, two on PostgreSQL, and then each kind with many trees and signed tokens.
  private mutating func measureHubs() async throws {
    for (name, measure) in [
      ("hub", HubMeasures.onFile), ("postgres", HubMeasures.onPostgres),
      ("documents", DocumentMeasures.run),
    ]
    where settings.groups.contains(name) {
      print("\n\(name)\n\n\(Finding.header)")
      let hubFolder = folder.appending(path: name)
      try FileManager.default.createDirectory(at: hubFolder, withIntermediateDirectories: false)
      report(try await measure(hubFolder, settings.espalier))
    }
  }

  /// Imports a source, adds the other users, and prints the head of the tree's table.
  private func prepare(_ source: String) throws -> Subject {
    var subject = try Subject(source: source, folder: folder, espalier: settings.espalier)
    subject.isReal = source == settings.realTree
    try OtherUsers.add(settings.users, to: subject)
    let size = "\(subject.statistics.nodeCount) nodes, depth \(subject.statistics.depth)"
    print("\n\(URL(filePath: source).lastPathComponent): \(size), \(settings.users) other users\n")
    print(Finding.header)
    return subject
  }

  /// Prints findings at once, and notes any miss.
  private mutating func report(_ findings: [Finding]) {
    for finding in findings {
      print(finding.tableRow)
      if !finding.meetsNeed { meetsEveryNeed = false }
    }
    fflush(nil)
  }
}
