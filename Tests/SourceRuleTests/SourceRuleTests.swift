import Foundation
import TestSupport
import Testing

/// Rules about the source that the compiler can't hold.
struct SourceRuleTests {
  private let sources: [(name: String, text: String)]

  init() throws {
    let folder = Sandbox.projectRoot.appending(path: "Sources")
    sources = try FileManager.default.subpathsOfDirectory(atPath: folder.path)
      .filter { $0.hasSuffix(".swift") }.sorted()
      .map { ($0, try String(contentsOf: folder.appending(path: $0), encoding: .utf8)) }
  }

  private func files(matching pattern: String) throws -> [String] {
    let expression = try NSRegularExpression(pattern: pattern)
    return sources.filter { _, text in
      expression.firstMatch(in: text, range: NSRange(text.startIndex..., in: text)) != nil
    }.map(\.name)
  }

  private func writers(of table: String) throws -> [String] {
    try files(matching: #"(INTO|UPDATE( OR \w+)?|DELETE FROM) \#(table)\b"#)
  }

  @Test func theChangeLogHasOneWriter() throws {
    #expect(
      try writers(of: "change_log") == [
        "Espalier/Flags/ChangeLog+Repair.swift", "Espalier/Flags/ChangeLog.swift",
      ])
  }

  @Test func nodesAreWrittenByTheEditorAndItsFastPath() throws {
    #expect(
      try writers(of: "node") == [
        "Espalier/Editing/NodeInsert.swift", "Espalier/Nodes/NodeWriter.swift",
      ])
    // Beside the editor and the loader, these only make or remove a tree, or mend cached counts.
    #expect(
      try files(matching: #"NodeWriter\("#) == [
        "Espalier/Editing/BulkLoader.swift", "Espalier/Editing/CountAdjuster.swift",
        "Espalier/Editing/NodeEditor.swift", "Espalier/Editing/ShapeWalk.swift",
        "Espalier/Editing/SiblingLists.swift",
        "Espalier/Nodes/TreeRepository.swift",
      ])
  }

  /// A later format may add a column to any table.
  @Test func everyInsertNamesItsColumns() throws {
    #expect(try files(matching: #"INTO \w+ \("#).count > 5)
    #expect(try files(matching: #"INTO [\w.]++\s*+(?!\()"#) == [])
  }

  @Test func theFacadesHoldNoSQL() throws {
    let withSQL = try files(matching: #"\b(SELECT|INSERT|UPDATE|DELETE FROM|PRAGMA)\b"#)
    #expect(withSQL.contains("Espalier/Nodes/NodeRepository.swift"))
    for folder in ["Espalier/API/", "EspalierCLI/", "EspalierHub/", "EspalierFormats/"] {
      #expect(withSQL.filter { $0.hasPrefix(folder) } == [])
    }
  }

  @Test func theArchitecturePageNamesOnlyWhatExists() throws {
    let page = try ["architecture", "extending", "counting"].map {
      try String(contentsOf: Sandbox.projectRoot.appending(path: "docs/\($0).md"), encoding: .utf8)
    }.joined()
    let paths = Set(sources.flatMap { $0.name.split(separator: "/") })
    let declared = sources.flatMap { $0.text.split(separator: "\n") }.flatMap { line in
      let words = line.split { !$0.isLetter }
      return zip(words, words.dropFirst()).filter {
        ["struct", "class", "enum", "protocol"].contains($0.0)
      }.map(\.1)
    }
    let named = Set(page.matches(of: /`([A-Z][A-Za-z+]+(\.swift)?)`/).map(\.1))
    #expect(named.count > 80)
    #expect(
      named.subtracting(paths).subtracting(declared) == [
        "EspalierMigrations", "Migrations", "HubStorageContract", "Hub",
        "EspalierPostgresMigrations",
      ])
  }
}
