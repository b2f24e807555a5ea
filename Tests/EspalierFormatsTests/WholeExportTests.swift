import Espalier
import EspalierFormats
import TestSupport
import Testing

/// An export imports again with all that the store held.
struct WholeExportTests {
  let sandbox: Sandbox
  let store: Store

  init() throws {
    sandbox = try Sandbox()
    store = try sandbox.store()
  }

  private func copy(_ tree: UserTree, as format: ExportFormat) throws -> UserTree {
    let copy = store.defaultUser.tree(named: "copy")
    try copy.take(TreeWriter(format: format).text(of: tree.nodes))
    return copy
  }

  @Test(arguments: ExportFormat.lossless)
  func lazyNodesStayLazy(format: ExportFormat) throws {
    var builder = TreeSource.Builder()
    try builder.add("bare", name: "Bare", isLazy: true)
    try builder.add("part", name: "Part", data: #"{"lazy":"true"}"#, isLazy: true)
    try builder.add("leaf", under: "part", name: "Leaf", data: #"{"lazy":"true"}"#)
    try builder.add("inner", under: "part", name: "Inner", isLazy: true)
    let tree = store.defaultUser.tree()
    try tree.import(builder.build())
    let copy = try copy(tree, as: format)
    #expect(try copy.nodes.notation() == "bare…, part…(leaf, inner…)")
    #expect(try copy.nodes.descendants(of: nil) == tree.nodes.descendants(of: nil))
    try tree.take(TreeWriter(format: format).text(of: tree.nodes))
    #expect(try tree.nodes.notation() == "bare…, part…(leaf, inner…)")
  }

  @Test(arguments: [
    "id,parent,name,lazy\n1,,Cat,true\n", #"[{"id":1,"name":"Cat","lazy":true,"children":[]}]"#,
    #"[{"id":"1","name":"Cat","lazy":true,"age":3,"children":[]}]"#,
    #"[{"id":"1","name":"Cat","lazy":true,"children":[{"id":"2","name":"Kit","lazy":false}]}]"#,
    #"<opml><body><outline text="Cat" id="1" lazy="true"/></body></opml>"#,
  ])
  func aFieldCalledLazyIsDataInOtherFiles(text: String) throws {
    let node = try SourceReader().read(bytes: text.utf8).source.firstNodes(1)[0]
    #expect(!node.isLazy)
    #expect(node.value(forKey: "lazy") == "true")
  }

  @Test func dataThatDevicesHaveMergedImportsIntoASyncedTree() throws {
    let phone = try Sandbox()
    for (disk, key) in [(sandbox, "a"), (phone, "b")] {
      let tree = try disk.tree("A")
      try disk.store().defaultUser.tree().startSyncing()
      let value = String(repeating: "x", count: 530_000)
      try tree.edit { try $0.setData(of: "A", to: #"{"\#(key)":"\#(value)"}"#) }
    }
    _ = try store.defaultUser.sync(with: phone.store())
    let merged = try #require(try store.defaultUser.tree().node("A")?.data)
    try #require(merged.utf8.count > Limits.dataBytes)
    try store.defaultUser.tree(named: "copy").startSyncing()
    let isEqual = try copy(store.defaultUser.tree(), as: .json).node("A")?.data == merged
    #expect(isEqual)
  }

  /// The last two are past what a tag or a line may otherwise hold.
  @Test(arguments: [(ExportFormat.jsonLines, 2), (.tsv, 2), (.opml, 2), (.csv, 5)])
  func dataPastTheLimitOfAnEditImportsAgain(format: ExportFormat, keys: Int) throws {
    let value = String(repeating: "&", count: 850_000)
    let data = "{\((0..<keys).map { #""k\#($0)":"\#(value)""# }.joined(separator: ","))}"
    var builder = TreeSource.Builder()
    try builder.add("A", name: "A", data: data)
    try store.defaultUser.tree().import(builder.build())
    let isEqual = try copy(store.defaultUser.tree(), as: format).node("A")?.data == data
    #expect(isEqual)
  }

  @Test func aTableOfNamesThatLookLikeMarkdownImportsAgain() throws {
    var builder = TreeSource.Builder()
    for id in ["1. a", "2. b", "|c"] { try builder.add(NodeID(id), name: "x") }
    try store.defaultUser.tree().import(builder.build())
    #expect(try copy(store.defaultUser.tree(), as: .csv).nodes.notation() == "1. a, 2. b, |c")
  }

  @Test(arguments: ExportFormat.lossless)
  func dataWithThousandsOfKeysImportsAgain(format: ExportFormat) throws {
    var builder = TreeSource.Builder()
    try builder.add(
      "A", name: "A", data: "{\((0..<6_000).map { "\"k\($0)\":1" }.joined(separator: ","))}")
    try builder.add("a", under: "A", name: "a", data: #"{"k":1}"#)
    let tree = store.defaultUser.tree()
    try tree.import(builder.build())
    let isEqual =
      try copy(tree, as: format).nodes.descendants(of: nil) == tree.nodes.descendants(of: nil)
    #expect(isEqual)
  }

  @Test(arguments: [ExportFormat.csv, .tsv], [";", ",", "\t", "|", "\n", "\r"])
  func noSeparatorSplitsOffAFormula(format: ExportFormat, separator: String) throws {
    let texts = ["=2+2", "+A1", "-2+3", "@SUM(A1)", "'\u{2060}=1", "'=1"].map {
      "a" + separator + $0
    }
    var builder = TreeSource.Builder()
    for text in texts { try builder.add(NodeID(text), name: text) }
    let tree = store.defaultUser.tree()
    try tree.import(builder.build())
    let cells = try TreeWriter(format: format).text(of: tree.nodes).utf8.split {
      ";,\t|\n\r".utf8.contains($0)
    }
    #expect(!cells.contains { "=+-@".utf8.contains($0[$0.startIndex]) })
    #expect(
      try copy(tree, as: format).nodes.descendants(of: nil) == tree.nodes.descendants(of: nil))
  }

  @Test(arguments: [
    ("a; =1", "a; '\u{2060}=1"), ("a;\"=1", "a;\"\"'\u{2060}=1"), ("a - b", "a - b"),
    ("[1,-2,3]", "[1,-2,3]"),
  ])
  func onlyWhatCouldRunIsGuarded(name: String, cell: String) throws {
    try store.defaultUser.tree().edit { _ = try $0.add(name, id: "1") }
    #expect(try TreeWriter().text(of: store.defaultUser.tree().nodes).contains(cell))
  }

  @Test(arguments: ["a;'=2+2", "'a','-b'"])
  func aQuoteInsideACellIsText(name: String) throws {
    #expect(try readNames("id,parent,name\n1,,\"\(name)\"\n") == name)
  }

  @Test func aPageDoesNotNameWhatIsAboveItsRoot() throws {
    try store.defaultUser.tree().take(outline: "Secret|  Plans|    Trip")
    var writer = TreeWriter(format: .html)
    writer.root = "Secret/Plans"
    let page = try writer.text(of: store.defaultUser.tree().nodes)
    #expect(page.contains("Trip"))
    #expect(!page.contains("Secret"))
  }

  @Test func aPictureOfASelectionDoesNotCountTheOtherNodes() throws {
    try store.defaultUser.tree().import(TreeSource("A(a, b, c)"))
    try store.defaultUser.tree().outline().select(["a"])
    var writer = TreeWriter(format: .svg)
    writer.maxDepth = 1
    #expect(try writer.text(of: store.defaultUser.tree().nodes).contains(">+3<"))
    writer.part = .selected(by: "default")
    #expect(try !writer.text(of: store.defaultUser.tree().nodes).contains("<tspan"))
  }
}
