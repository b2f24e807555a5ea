import Espalier
import TestSupport
import Testing

struct DataQueryTests {
  let sandbox: Sandbox
  let tree: UserTree

  init() throws {
    var builder = TreeSource.Builder()
    for (id, parent, data) in [
      ("A", nil, #"{"rank":"family","v":9}"#), ("B", "A", #"{"rank":"genus","v":"10.0"}"#),
      ("c", "B", #"{"rank":"species","v":-2.5,"more":{"v":99}}"#),
      ("D", "B", #"{"rank":"genus","v":null}"#),
      ("e", "D", #"{"v":1e1,"on":"2026-03-01"}"#),
      ("f", nil, #"{"big":12345678901234567891,"on":"2025-12-31"}"#),
    ] as [(NodeID, NodeID?, String)] {
      try builder.add(id, under: parent, name: "Name \(id)", data: data)
    }
    sandbox = try Sandbox()
    tree = try sandbox.tree(builder.build())
  }

  @Test(arguments: [
    ("v=10", "B e"), ("v > 9", "B e"), ("v<=9", "A c"), ("v!=10", "A c"), ("v<-2.49", "c"),
    ("v=99", ""),
    ("rank=genus", "B D"), ("rank=Genus", ""), ("on>=2026-01-01", "e"),
    ("big>12345678901234567890", "f"),
  ])
  func numbersCompareByValueAndTheRestAsText(condition: String, ids: String) throws {
    let query = NodeQuery(where: [try #require(DataCondition(parsing: condition))])
    #expect(try tree.nodes.ids(query).map(\.text).joined(separator: " ") == ids)
  }

  @Test func everyPartOfAQueryHolds() throws {
    var query = NodeQuery(
      under: "A", where: [DataCondition("v", .greater, "-3"), DataCondition("v", .less, "11")])
    #expect(try tree.nodes.ids(query) == ["B", "c", "e"])
    query.leavesOnly = true
    #expect(try tree.nodes.ids(query) == ["c", "e"])
    query.maxDepth = 2
    #expect(try tree.nodes.ids(query) == ["c"])
    query.text = "name e"
    #expect(try tree.nodes.ids(query).isEmpty)
  }

  @Test func slipsAreNamed() throws {
    #expect(try tree.nodes.ids(NodeQuery(where: [DataCondition("Rank", .equal, "x")])) == [])
    let message = refusal { try tree.nodes.requireKey("Rank") }?.description
    #expect(message?.contains(#""Rank""#) == true)
    #expect(message?.contains(#""rank""#) == true)
    #expect(
      try tree.nodes.count(NodeQuery(where: [DataCondition("rank", .less, "5")])).nonNumbers == [
        "rank": "family"
      ])
    #expect(refusal { try ColumnReader([.data("price")], of: tree.nodes) }?.code == .invalidInput)
    #expect(["v", "=1", "v=>1"].allSatisfy { DataCondition(parsing: $0) == nil })
  }

  @Test func columnsTellOfANode() throws {
    let reader = try ColumnReader(
      [.path, .parent, .level, .descendants, .data("rank"), .data("v")], of: tree.nodes)
    #expect(
      try tree.nodes.nodes(["D", "f"]).map { try reader.cells(of: $0).map(\.text) } == [
        ["Name A/Name B/Name D", "B", "3", "1", "genus", ""], ["Name f", "", "1", "0", "", ""],
      ])
  }

  @Test func theLowestNodeWithAValueIsPicked() throws {
    var picked: [[String?]] = []
    let unknown = try tree.nodes.forEachPath(
      to: ["e", "c", "f"], by: "rank", picking: ["genus", "species", "order"]
    ) {
      picked.append($1)
    }
    #expect(picked == [["Name D", nil, nil], ["Name B", "Name c", nil], [nil, nil, nil]])
    #expect(unknown == ["order"])
    #expect(
      try tree.nodes.commonAncestors(ofEach: [["c", "e"], ["D", "e"], ["c", "f"], []]).map(\.?.id)
        == [
          "B", "D", nil, nil,
        ])
  }
}
