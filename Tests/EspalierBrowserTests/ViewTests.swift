import Espalier
import TestSupport
import Testing

@testable import EspalierBrowser

struct ViewTests {
  private func driver(_ view: ViewDefinition) throws -> Driver {
    let data: [NodeID: String] = [
      "a": #"{"size":50}"#, "b": #"{"size":700}"#, "C": #"{"size":250,"old":true}"#,
    ]
    return try Driver(TreeSource("C, A(a, b), D", data: data), columns: 60, view: view)
  }

  @Test func aSortBySumShowsTheLargestFirstWithTheirShares() throws {
    let driver = try driver(ViewDefinition(sort: .sum("size"), descending: true))
    try driver.type("l")
    let lines = try driver.lines()[1...4].map {
      $0.text.split(separator: " ").suffix(3).joined(separator: " ")
    }
    #expect(lines == ["A 750 75.0%", "b 700 70.0%", "a 50 5.0%", "C 250 25.0%"])
    try driver.tree.edit { try $0.setData(of: "C", key: "size", to: "900") }
    try driver.model.refresh()
    #expect(try driver.shown() == "C [A] b a D")
  }

  @Test func editsAndSearchesGoByTheView() throws {
    let driver = try driver(ViewDefinition(hiding: ["old=true"]))
    try driver.type("/c\r")
    #expect(try driver.shown() == "[A] D")
    try driver.type("\u{1B}")
    try driver.type(">")
    #expect(driver.model.message == "it is the first of its siblings")
  }

  @Test func aNewNodeThatTheViewLeavesOutIsAddedOnce() throws {
    let driver = try driver(ViewDefinition(where: ["size>100"]))
    try driver.type("jinew\r")
    #expect(driver.model.message == "it is under this row, left out by the view")
    try driver.type("\r")
    #expect(try driver.tree.nodes.nodes(matching: "new").count == 1)
  }
}
