// Uses all of the released `EspalierFormats` and `EspalierHTTP`. It is compiled, and never run.
import Espalier
import EspalierFormats
import EspalierHTTP
import Foundation

func reading() throws {
  areValues(SourceFormat.self, ExportFormat.self, SourceReader.OrphanPolicy.self)
  has(
    [EspalierFormats.SourceFormat].self, SourceFormat.allCases,
    [
      .csv, .tsv, .json, .jsonLines, .paths, .indentedText, .markdown, .opml, .propertyList,
      .folder,
    ])
  has(SourceReader.OrphanPolicy.self, .refuse, .adopt, .addParents)
  var reader = EspalierFormats.SourceReader()
  (reader.format, reader.encoding, reader.separator, reader.orphans) = (.csv, "UTF-8", ",", .adopt)
  (reader.idColumn, reader.parentColumn, reader.nameColumn, reader.pathColumn) = (
    "a", "b", "c", "d"
  )
  (reader.levelColumns, reader.childrenKeys, reader.wrapperKey) = (["a"], ["b"], "c")
  (reader.isFlat, reader.ignoresIDs, reader.usesHeadings) = (true, true, true)
  let reading: EspalierFormats.SourceReader.Reading = try reader.read(path: "a")
  has(String.self, reading.summary, SourceFormat.csv.description)
  try has(
    TreeSource.self, reader.read(path: "a") { (_: Double) in }.source,
    reader.read(bytes: "a".utf8).source,
    reader.readStandardInput().source, reader.readStandardInput { (_: Double) in }.source)
}

func writing(store: Store) throws {
  has(
    [EspalierFormats.ExportFormat].self, ExportFormat.allCases,
    [.csv, .tsv, .json, .jsonLines, .opml, .paths, .markdown, .dot])
  var writer = EspalierFormats.TreeWriter(format: .json)
  (writer.format, writer.root, writer.user) = (.dot, "a", "u")
  try writer.write(store.tree()) { (_: [UInt8]) in }
  has(String.self, try TreeWriter().text(of: store.tree()), writer.format.description)
  for file in try [EspalierFormats.ChangeFile(path: "a"), ChangeFile(bytes: [0])] {
    has(Int.self, file.skippedCount, try store.apply(file.changes).received)
  }
  has(LogPosition.self, try ChangeFile.write(from: store) { (_: String) in })
  try ChangeFile.write(from: store, user: "u", since: nil) { _ in }
}

func hub(store: Store, url: URL, request: SyncRequest) async throws {
  var options = EspalierHTTP.HubClient.Options()
  (options.allowsPlainHTTP, options.timeout) = (true, .seconds(1))
  let hub = try EspalierHTTP.HubClient(url: url, token: "t")
  has((any SyncTransport).self, try HubClient(url: url, token: "t", options: options))
  has(SyncResponse.self, try await hub.response(to: request))
  has(SyncSummary.self, try await store.sync(with: hub))
  try await store.sync(user: "u", with: hub)
  if options.allowsPlainHTTP { try await store.keepInSync(with: hub) }
  try await store.keepInSync(user: "u", with: hub) { (event: EspalierHTTP.SyncEvent) in
    has(Result<SyncSummary, EspalierError>.self, event.result)
    has(Duration?.self, event.retryDelay)
  }
}
