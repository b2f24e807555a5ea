import Espalier
import Testing

struct LiveViewSamples {
  let tree: UserTree

  init() throws {
    tree = try Store.temporary().user(named: "ana").tree()
    var builder = TreeSource.Builder()
    try builder.add("news", name: "News")
    try builder.add("world", under: "news", name: "World", data: #"{"unread":5}"#)
    try builder.add("apple", name: "Apples", data: #"{"unread":2}"#)
    try builder.add("pear", name: "Pears")
    try builder.add("quince", name: "Quince")
    try tree.import(builder.build())
  }

  @Test func aViewWithSums() throws {
    var unread = ViewDefinition(where: [DataCondition("unread", .greater, "0")], sums: ["unread"])
    unread.sort = .name
    try tree.defineView("unread", as: unread)
    let outline = try tree.outline(view: "unread")
    let badges = try outline.rows(in: 0..<50).map { $0.sums["unread"] }
    #expect(badges == [2, 5])

    unread.sort = .sum("unread")
    unread.isDescending = true
    try tree.defineView("unread", as: unread)
    let changes = try outline.refresh()
    #expect(changes.inserted == [0..<2])
    #expect(try outline.row(at: 0).id == "news")
  }

  @Test func anOutlinersEdits() throws {
    try tree.defineView("open", as: ViewDefinition(hiding: [DataCondition("done", .equal, "true")]))
    let outline = try tree.outline(view: "open")
    try tree.edit { try $0.setData(of: "pear", key: "done", to: "true") }
    try tree.edit { try $0.paste("Berries\n\tCurrant\n\tGooseberry", at: .top) }
    try tree.edit { editor in
      try editor.indent(["quince"], in: "open")
      try editor.copy("apple", to: .top)
    }
    try outline.refresh()
    #expect(
      try outline.rows(in: 0...).map(\.name) == ["News", "Apples", "Quince", "Berries", "Apples"])
  }
}
