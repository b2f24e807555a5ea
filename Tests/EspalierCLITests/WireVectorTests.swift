import Espalier
import Foundation
import TestSupport
import Testing

/// Holds `docs/wire-vectors.json`, which other clients are tested by, against the command line.
struct WireVectorTests {
  private let shell: Shell
  private let vectors: [String: [[String: Any]]]

  init() throws {
    let text = try Data(contentsOf: Sandbox.projectRoot.appending(path: "docs/wire-vectors.json"))
    shell = try Shell()
    vectors = try #require(JSONSerialization.jsonObject(with: text) as? [String: [[String: Any]]])
    try shell.sandbox.write("tree.json", json(vectors["tree"] ?? []))
    _ = try shell.lines("espalier import tree.json --format json")
  }

  private func json(_ value: Any) throws -> String {
    String(
      decoding: try JSONSerialization.data(withJSONObject: value, options: .sortedKeys),
      as: UTF8.self)
  }

  private func cases(_ name: String) throws -> [(offset: Int, element: [String: Any])] {
    let cases = try #require(vectors[name])
    #expect(cases.count > 5)
    return Array(cases.enumerated())
  }

  private func apply(_ changes: [Any], as user: String) throws -> Int32 {
    try shell.sandbox.write(
      "changes",
      changes.map { try json($0) + "\n" }.joined()
        + #"{"version":1,"count":\#(changes.count),"cursor":"1-1"}"#)
    return try shell.run("espalier apply changes --user \(user)").status
  }

  @Test func eachActionWritesItsMarksWithOneStamp() throws {
    for (number, vector) in try cases("actions") {
      let setting = ["expansion", "selection"].compactMap { key in
        vector[key].map { "\(key) \($0)" }
      }[0]
      let lines = try shell.lines(
        "export ESPALIER_USER=u\(number); (espalier config \(setting); espalier \(vector["action"] ?? "")) >/dev/null; espalier changes"
      )
      let changes = try lines.dropLast().compactMap {
        try JSONSerialization.jsonObject(with: Data($0.utf8)) as? [String: Any]
      }
      let written = try changes.map {
        try json($0.filter { !["kind", "tree", "stamp"].contains($0.key) })
      }
      #expect(try written.sorted() == (vector["marks"] as? [Any])?.map(json).sorted(), "\(setting)")
      #expect(Set(changes.map { $0["stamp"] as? String }).count == 1)
    }
  }

  @Test func changesGiveTheirFlagsInEitherOrder() throws {
    for (number, vector) in try cases("merges") {
      let changes = try #require(vector["changes"] as? [Any])
      for (user, order) in [("u\(number)", changes), ("v\(number)", changes.reversed())] {
        #expect(try order.allSatisfy { try apply([$0], as: user) == 0 })
        let outline = { (root: String?) in
          try shell.sandbox.store().user(named: user).tree().outline(root: root.map { NodeID($0) })
        }
        let rows = try [nil, "A", "B", "D"].flatMap {
          try outline($0).rows(in: 0..<9).filter { $0.level == 1 }
        }
        #expect(rows.filter(\.isExpanded).map(\.id.text).sorted() == vector["open"] as? [String])
        #expect(
          rows.filter { $0.isLeaf && $0.check == .on }.map(\.id.text).sorted() == vector["selected"]
            as? [String])
      }
    }
  }

  @Test func malformedChangesAreRefused() throws {
    for (_, vector) in try cases("refused") {
      #expect(try apply([vector["change"] ?? ""], as: "ana") == 1, "\(vector)")
    }
  }
}
