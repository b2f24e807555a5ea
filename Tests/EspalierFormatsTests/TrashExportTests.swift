import Espalier
import EspalierFormats
import TestSupport
import Testing

/// No export or change file has text that only the trash or the history has.
struct TrashExportTests {
  private let tree: UserTree

  init() throws {
    tree = try Store.temporary().defaultUser.tree()
    try tree.import(TreeSource("Fruit(apple), H"))
    try tree.startSyncing()
    try tree.edit { try $0.add("quince", at: .under("Fruit"), data: #"{"grower":"Hillside"}"#) }
    try tree.edit { try $0.rename("H", to: "Weeds") }
    try tree.edit { try $0.rename("H", to: "Spices") }
    try tree.edit { try $0.remove("Fruit", recursively: true) }
  }

  /// A workbook is packed, and has the rows of CSV.
  @Test(arguments: ExportFormat.allCases.filter { $0 != .xlsx })
  func anExportHasNone(format: ExportFormat) throws {
    #expect(try words(in: TreeWriter(format: format).text(of: tree.nodes)) == ["Spices"])
  }

  @Test func aChangeFileHasNone() throws {
    var text = ""
    _ = try ChangeFile.write(nodesOf: tree.nodes) { text += $0 }
    #expect(words(in: text) == ["Spices"])
  }

  private func words(in text: String) -> [String] {
    ["Fruit", "apple", "quince", "grower", "Hillside", "Weeds", "Spices"].filter {
      text.contains($0)
    }
  }
}
