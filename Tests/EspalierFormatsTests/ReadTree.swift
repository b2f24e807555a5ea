import Espalier
import EspalierFormats
import EspalierReaders
import Foundation
import TestSupport
import Testing

/// Every row of the tree that some bytes import as, in their likeliest reading.
func readRows(
  _ bytes: some Sequence<UInt8>, _ configure: (inout SourceReader) -> Void = { _ in }
) throws -> [Row] {
  var reader = SourceReader.withLibraries()
  reader.guesses = true
  configure(&reader)
  let reading = try reader.read(bytes: bytes)
  let source = reading.source
  var again = reading.reader
  again.guesses = false
  #expect(
    try again.read(bytes: bytes).source.firstNodes(.max) == source.firstNodes(.max),
    "\(reading.reader.given.map { [$0.setting.name] + $0.values })")
  let sandbox = try Sandbox()
  defer { withExtendedLifetime(sandbox) {} }
  let outline = try sandbox.tree(source).outline()
  try outline.expandAll()
  return try outline.rows(in: 0...)
}

/// The same, as "id<parent:name" and any data.
func readTree(_ text: String, _ configure: (inout SourceReader) -> Void = { _ in }) throws
  -> [String]
{
  try readRows(text.utf8, configure).map {
    "\($0.id)<\($0.parent ?? ""):\($0.name)\($0.data ?? "")"
  }
}

/// The names alone, as `A(a, b), B`.
func readNames(_ text: String, _ configure: (inout SourceReader) -> Void = { _ in }) throws
  -> String
{
  notation(try readRows(text.utf8, configure))
}

/// The names, from a file with this name.
func readNames(_ text: String, named name: String) throws -> String {
  notation(try readNodes(text, named: name))
}

func readNodes(_ text: String, named name: String) throws -> [Node] {
  let sandbox = try Sandbox()
  try sandbox.write(name, text)
  var reader = SourceReader.withLibraries()
  reader.guesses = true
  return try withExtendedLifetime(sandbox) {
    try reader.read(path: sandbox.path(name)).source.firstNodes(.max)
  }
}

func notation(_ rows: [Row]) -> String {
  notation(rows.map { Node(id: $0.id, name: $0.name, level: $0.level) })
}

func notation(_ rows: [Node]) -> String {
  var text = ""
  var level = 0
  for row in rows {
    if level > 0 {
      text += row.level > level ? "(" : String(repeating: ")", count: level - row.level) + ", "
    }
    text += row.name
    level = row.level
  }
  return text + String(repeating: ")", count: max(level - 1, 0))
}

func expectRefusal(
  of text: String, saying cause: String, sourceLocation: SourceLocation = #_sourceLocation
) {
  let message =
    refusal { try SourceReader.withLibraries().read(bytes: text.utf8) }?.description ?? "accepted"
  #expect(message.contains(cause), sourceLocation: sourceLocation)
}

func expectRefusal(
  of text: String, offering remedy: Remedy, sourceLocation: SourceLocation = #_sourceLocation
) {
  let error = refusal { try SourceReader.withLibraries().read(bytes: text.utf8) }
  let remedies = error?.remedies ?? []
  #expect(remedies.contains(remedy), sourceLocation: sourceLocation)
}

/// The names of each way to read a text, best first.
func readings(of text: String, _ configure: (inout SourceReader) -> Void = { _ in }) throws
  -> [String]
{
  var reader = SourceReader.withLibraries()
  configure(&reader)
  return try reader.candidates(bytes: text.utf8).map {
    notation(try $0.reader.read(bytes: text.utf8).source.firstNodes(.max))
  }
}

/// The names, if the text is read without a question.
func statedNames(_ text: String) throws -> String? {
  do {
    return notation(try SourceReader.withLibraries().read(bytes: text.utf8).source.firstNodes(.max))
  } catch let error as EspalierError where error.remedies.contains(.chooseReading) {
    return nil
  }
}

/// The tree that most fixtures spell in their own way.
let zoo = "Animals(Birds(Robin, Wren), Fish), Plants(Moss)"
