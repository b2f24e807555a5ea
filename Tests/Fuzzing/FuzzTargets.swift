import Espalier
import EspalierFormats
import EspalierReaders
import EspalierReplication
import Foundation

/// Each takes any bytes. A refusal is fine; a trap, a hang or a bad memory access is a fault.
private let targets: [String: @Sendable ([UInt8]) throws -> Void] = [
  "detect": reading(nil), "csv": reading(.csv), "tsv": reading(.tsv), "json": reading(.json),
  "paths": reading(.paths), "indent": reading(.indentedText), "markdown": reading(.markdown),
  "opml": reading(.opml), "plist": reading(.propertyList),
  "bplist": { try reading(.propertyList)(Array("bplist00".utf8) + $0.dropFirst(8)) },
  "xml": reading(.xml), "html": reading(.bookmarks), "org": reading(.org),
  "newick": reading(.newick),
  "yaml": reading(.yaml), "sheet": readWorkbook, "taxdump": readTaxdump,
  "changes": { _ = try ChangeFile(bytes: $0) }, "merge": checkMerge,
  "baseText": { try $0.withUnsafeBufferPointer { try BaseText.read($0) { _ in } } },
  "chunk": checkChunk, "entries": checkEntries,
  "treeRequest": { try (try? JSONDecoder().decode(TreeRequest.self, from: Data($0)))?.check() },
  "request": { _ = try $0.withUnsafeBufferPointer(SyncRequest.init(json:)) },
  "export": checkRoundTrip, "amounts": addUp, "search": checkSearch, "folder": joinDamagedFolder,
  "options": readWithOptions,
]

private let target = targets[ProcessInfo.processInfo.environment["ESPALIER_FUZZ"] ?? ""]

private func reading(_ format: SourceFormat?) -> @Sendable ([UInt8]) throws -> Void {
  { bytes in
    var reader = SourceReader.withLibraries()
    reader.format = format
    _ = try reader.candidates(bytes: bytes)
  }
}

/// The last two bytes pick two of the reader's options, and the two before them their values.
@Sendable private func readWithOptions(_ bytes: [UInt8]) throws {
  let values = [
    "1", "2", "3", "id", "name", "parent", ",", "/", "skip", "keep", "merge", "above", "csv",
    "indent",
  ]
  let settings = SourceReader.settings
  let choices = bytes.suffix(4).map(Int.init)
  var reader = SourceReader.withLibraries()
  for (value, option) in zip(choices.prefix(2), choices.dropFirst(2)) {
    reader = reader.setting(
      settings[option % settings.count].option, to: [values[value % values.count]])
  }
  _ = try reader.candidates(bytes: bytes.dropLast(4))
}

/// Changed bytes would only fail a zip archive's checksums, so the parts come unpacked.
@Sendable private func readWorkbook(_ bytes: [UInt8]) throws {
  var reader = SourceReader()
  reader.libraries = UnpackedWorkbook(parts: bytes.split(separator: 0).map(Array.init))
  _ = try reader.candidates(bytes: Array("PK".utf8) + [3, 4] + repeatElement(0, count: 30))
}

/// The bytes are the files, with zeros between them.
@Sendable private func readTaxdump(_ bytes: [UInt8]) throws {
  let parts = bytes.split(separator: 0, omittingEmptySubsequences: false) + [[], [], []]
  for (name, part) in zip(["nodes.dmp", "names.dmp", "merged.dmp", "delnodes.dmp"], parts) {
    precondition(FileManager.default.createFile(atPath: "taxdump/\(name)", contents: Data(part)))
  }
  _ = try SourceReader().read(path: "taxdump")
}

/// Whatever is accepted must come back unchanged from each format that promises that.
@Sendable private func checkRoundTrip(_ bytes: [UInt8]) throws {
  let source = try SourceReader().read(bytes: bytes).source
  let tree = try Store(path: "fuzz.db").user(named: "default").tree()
  var options = ImportOptions()
  options.mode = .replace
  options.force = true
  try tree.import(source, options: options)
  options.isDryRun = true
  for format in [ExportFormat.csv, .tsv, .json, .jsonLines, .opml] {
    let text = try TreeWriter(format: format).text(of: tree.nodes)
    let summary = Result {
      try tree.import(SourceReader().read(bytes: text.utf8).source, options: options)
    }
    precondition(
      (try? summary.get()) == ImportSummary(added: 0),
      "\(format): \(summary)\n\(text)")
  }
}

/// Whatever changes are accepted, the store must follow the rules of a merge, with right counts.
@Sendable private func checkMerge(_ bytes: [UInt8]) throws {
  let changes = try bytes.split(separator: 0x0A).flatMap { line in
    try ChangeFile(
      bytes: line + Array(#"\#n{"version":1,"count":1,"cursor":"0-0","origin":""}"#.utf8)
    ).treeChanges
  }
  try checkMerge(of: changes)
}

/// The bytes are changes as a message packs them. Those that are accepted must be packed again without a loss.
@Sendable private func checkEntries(_ bytes: [UInt8]) throws {
  let message = try JSONEncoder().encode(Base64(bytes))
  let changes = try JSONDecoder().decode(PackedChanges.self, from: message).changes
  for change in changes {
    let repacked = TreeChange(node: change.node, entries: try change.entries())
    let copy = try? JSONDecoder().decode(TreeChange.self, from: JSONEncoder().encode(change))
    precondition(copy == repacked, "\(change)")
  }
  try checkMerge(of: changes)
}

/// The first byte is the number of rows in the rest. Those that are accepted must still be once they are erased.
@Sendable private func checkChunk(_ bytes: [UInt8]) throws {
  let ranks = 1..<Int(max(bytes.first ?? 1, 1)) + 1
  var piece = BasePiece(firstRank: 1, bytes: Array(bytes.dropFirst()))
  _ = try piece.checkedPieces(for: ranks)
  var erased: [Int: BaseRow] = [:]
  try piece.forEachRow { rank, view in
    var row = try BaseRow(view)
    _ = row.erase { (Int($0.kind.rawValue) + Int($0.detail) + rank).isMultiple(of: 2) }
    erased[rank] = row
  }
  try piece.replace(erased)
  precondition((try? piece.checkedPieces(for: ranks)) != nil, "\(erased)")
}

private func checkMerge(of changes: [TreeChange]) throws {
  guard !changes.isEmpty else { return }
  let store = try Store(path: "merge.db")
  try store.user(named: "default").tree().nodes.stopSyncing()
  var options = ImportOptions()
  options.mode = .replace
  try store.user(named: "default").tree().import(
    SourceReader().read(bytes: "id,parent,name\na,,A\nb,a,B\nc,b,C\nd,,D".utf8).source,
    options: options)
  let origin = try store.user(named: "default").tree().startSyncing()
  for change in changes {
    try store.user(named: "default").tree().nodes.apply([change], origin: origin)
  }
  let faults = try store.check()
  precondition(faults.isEmpty, "\(faults)")
}

/// The bytes are a file of counts.
@Sendable private func addUp(_ bytes: [UInt8]) throws {
  let tree = try Store(path: "seeds.db").user(named: "default").tree()
  precondition(FileManager.default.createFile(atPath: "amounts.tsv", contents: Data(bytes)))
  let source = try ReferenceTable(
    path: "amounts.tsv", field: nil, options: .withLibraries(), tree: tree.nodes)
  _ = try source.likelierField(in: tree.nodes)
  _ = try source.resolve(in: tree.nodes)
  _ = try source.numberColumns()
  let table = try AmountTable(source, keys: [], countsRows: false, decimalMark: nil)
  guard !table.titles.isEmpty else { return }
  func fill(_ collector: inout AmountCollector) throws {
    try table.read(into: &collector) { _ in }
  }
  try tree.nodes.forEachSum(columns: table.titles.count, largest: 2, adding: fill) {
    precondition([nil, $0.sum].contains(Amount($0.sum.description)), "\($0.sum)")
  }
}

/// The lines are names. With an index or without, each is found alike, and at least in itself.
@Sendable private func checkSearch(_ bytes: [UInt8]) throws {
  let names = bytes.split(separator: 0x0A).prefix(4).map { String(decoding: $0, as: UTF8.self) }
  var builder = TreeSource.Builder()
  for (index, name) in names.enumerated() { try builder.add("\(index)", name: name) }
  var options = ImportOptions()
  options.mode = .replace
  let tree = try Store(path: "search.db").user(named: "default").tree()
  try tree.nodes.dropIndexes()
  try tree.import(builder.build(), options: options)
  let scanned = try names.map { try tree.nodes.nodes(matching: $0) }
  try tree.nodes.buildIndexes()
  let found = try names.map { try tree.nodes.nodes(matching: $0) }
  precondition(found == scanned && !found.contains([]), "\(names)")
  _ = names.map(DataCondition.init(parsing:))
}

/// What libFuzzer calls with each input.
@_cdecl("LLVMFuzzerTestOneInput")
public func fuzz(_ start: UnsafePointer<UInt8>?, _ count: Int) -> Int32 {
  guard let target else { fatalError("ESPALIER_FUZZ must be one of \(targets.keys.sorted())") }
  do {
    try target(Array(UnsafeBufferPointer(start: start, count: count)))
  } catch {
    precondition(error is EspalierError, "\(error)")
  }
  return 0
}
