import CSQLite
import Espalier
import TestSupport
import Testing

struct NameSearchTests {
  private func finds(_ text: String, in name: String) throws -> Bool {
    var builder = TreeSource.Builder()
    try builder.add("node", name: name)
    let sandbox = try Sandbox()
    let tree = try sandbox.tree(builder.build())
    let scanned = try tree.nodes.nodes(matching: text)
    try tree.nodes.buildIndexes()
    #expect(try tree.nodes.nodes(matching: text) == scanned)
    return !scanned.isEmpty
  }

  @Test(arguments: [
    ("cafe", "Café"), ("café", "CAFE"), ("lodz", "Łódź"), ("viet", "Việt Nam"), ("ﬁeld", "Field"),
    ("abc", "ＡＢＣ"), ("ガイド", "ｶﾞｲﾄﾞ"), ("が", "か\u{3099}"), ("한글", "\u{1112}\u{1161}\u{11AB}글"),
    ("αθηνα", "Αθήνα"), ("елка", "Ёлка"), ("йод", "и\u{306}од"), ("كتب", "كَتَبَ"), ("שלום", "שָׁלוֹם"),
    ("京", "北京市"), ("北京", "北京市"), ("\"a\" OR *", "say \"a\" or *"), ("a\0b", "xa\0by"),
  ])
  func accentsAndFormsAreIgnored(text: String, name: String) throws {
    #expect(try finds(text, in: name))
  }

  @Test(arguments: [
    ("かき", "がき"), ("か", "か\u{3099}"), ("ハン", "パン"), ("мои", "мой"), ("하", "한"), ("कल", "कुल"),
    ("กา", "ก้า"), ("\u{301}", "plain"), ("abcd", "abc bcd"),
  ])
  func lettersThatAScriptKeepsApartStayApart(text: String, name: String) throws {
    #expect(try !finds(text, in: name))
  }

  @Test(arguments: [false, true])
  func theBestMatchesComeFirst(isOptimized: Bool) throws {
    var builder = TreeSource.Builder()
    for (id, name) in [("1", "Barn owl"), ("2", "Owlet"), ("3", "OWL"), ("owl", "Strix")] {
      try builder.add(NodeID(id), name: name, data: id == "1" ? #"{"call":["Scréech"]}"# : nil)
    }
    let sandbox = try Sandbox()
    let tree = try sandbox.tree(builder.build())
    if isOptimized { try tree.nodes.buildIndexes() }
    var query = NodeQuery(matching: "owl")
    query.putsBestFirst = true
    #expect(try tree.nodes.ids(query) == ["owl", "3", "2", "1"])
    query.limit = 2
    #expect(try tree.nodes.ids(query) == ["owl", "3"])

    query = NodeQuery(matching: "screech")
    #expect(try tree.nodes.ids(query).isEmpty)
    query.searchesData = true
    #expect(try tree.nodes.ids(query) == ["1"])
    query.text = "call"
    #expect(try tree.nodes.ids(query).isEmpty)
  }

  @Test(arguments: [false, true])
  func aPathTellsNamesApart(isOptimized: Bool) throws {
    var builder = TreeSource.Builder()
    for (id, parent, name) in [
      ("1", nil, "Birds"), ("2", "1", "Owl"), ("3", nil, "Toys"), ("4", "3", "Owl"),
      ("5", "3", "Birds"), ("6", "5", "AC/DC"),
    ] as [(NodeID, NodeID?, String)] {
      try builder.add(id, under: parent, name: name)
    }
    let sandbox = try Sandbox()
    let tree = try sandbox.tree(builder.build())
    if isOptimized { try tree.nodes.buildIndexes() }
    #expect(
      try tree.nodes.resolve(["Birds/Owl", "Toys/Owl", "/Birds", "AC/DC", "Toys/Birds/AC/DC", "5"])
        == ["2", "4", "1", "6", "6", "5"])
    #expect(
      refusal { try tree.nodes.resolve(["Owl"]) }?.description.contains(#"2 nodes are named "Owl""#)
        == true)
    #expect(try tree.nodes.resolveEach(["ys/Owl", "Toys"]).map { try? $0.get() } == [nil, "3"])
  }

  @Test(arguments: 0..<3)
  func anIndexFollowsEveryWrite(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    func word(_ random: inout SeededRandom) -> String {
      (0..<1 + random.below(4)).map { _ in random.pick(["an", "É", "北", "ße", " ", "o"]) }.joined()
    }
    let sandbox = try Sandbox()
    let store = try sandbox.store()
    let plain = store.defaultUser.tree(named: "plain")
    let indexed = store.defaultUser.tree(named: "indexed")
    try indexed.nodes.buildIndexes()
    for round in 0..<8 {
      // The larger editions pass the number of changes at which the index catches up.
      var builder = TreeSource.Builder()
      for node in 0..<random.pick([20, 900]) {
        try builder.add("\(node)", under: node < 3 ? nil : "\(node % 3)", name: word(&random))
      }
      let source = try builder.build()
      let names = [word(&random), word(&random)]
      for tree in [plain, indexed] {
        try tree.import(source, options: .with(.replace))
        try tree.edit {
          try $0.remove("\(3 + round)")
          try $0.add(names[0], id: "new", at: .under("1"))
          try $0.rename("2", to: names[1])
        }
      }
      for text in names + (0..<6).map({ _ in word(&random) }) {
        #expect(try indexed.nodes.nodes(matching: text) == plain.nodes.nodes(matching: text))
        #expect((try? indexed.nodes.resolve([text])) == (try? plain.nodes.resolve([text])))
      }
      #expect(try store.check().isEmpty)
    }
  }

  @Test func checkFindsADamagedIndexAndRepairRebuildsIt() throws {
    let sandbox = try Sandbox()
    let tree = try sandbox.tree("Apples(Russet, Pippin)")
    try tree.nodes.buildIndexes()
    let store = try sandbox.store()
    let connection = try sandbox.connection()
    try connection.execute("UPDATE node SET name = 'Bramley' WHERE id = 'Russet'")
    #expect(try tree.nodes.nodes(matching: "ramle").map(\.id) == ["Russet"])
    #expect(try store.check().isEmpty)

    try connection.execute("DELETE FROM stale_name")
    #expect(try store.check().contains { $0.description.contains("search index") })
    try store.repair()
    #expect(try tree.nodes.nodes(matching: "ramle").map(\.id) == ["Russet"])
    #expect(try store.check().isEmpty)
  }

  @Test(arguments: ["repair", "drop", "optimize another"])
  func anSQLiteWithoutFTS5LooksAfterAnOptimizedStore(work: String) throws {
    let sandbox = try Sandbox()
    try sandbox.tree("Apples(Russet, Pippin)").nodes.buildIndexes()
    let lacking = try sandbox.store { options in
      options.tuning.prepareConnection = { sqlite3_create_module($0.handle, "fts5", nil, nil) }
    }
    try lacking.defaultUser.tree().edit { try $0.rename("Russet", to: "Bramley") }
    switch work {
    case "repair": try lacking.repair()
    case "drop": try lacking.defaultUser.tree().nodes.dropIndexes()
    default: try lacking.defaultUser.tree(named: "other").nodes.buildIndexes()
    }
    #expect(try lacking.check() == [])
    #expect(
      try sandbox.connection().integer(
        "SELECT count(*) FROM sqlite_schema WHERE name LIKE 'name_trigram%'") == 0)

    let full = try sandbox.store()
    #expect(try full.defaultUser.tree().nodes.nodes(matching: "ramle").map(\.id) == ["Russet"])
    try full.defaultUser.tree().nodes.buildIndexes()
    #expect(try full.defaultUser.tree().nodes.nodes(matching: "ramle").map(\.id) == ["Russet"])
    #expect(try full.check() == [])
  }

  @Test func droppingLeavesTheSchemaAsItWas() throws {
    let sandbox = try Sandbox()
    let tree = try sandbox.tree("A(a)")
    func schema() throws -> [String] {
      try sandbox.connection().all("SELECT name FROM sqlite_schema ORDER BY 1") { $0.string(0) }
    }
    let before = try schema()
    try tree.nodes.buildIndexes()
    #expect(try schema() != before)
    try tree.nodes.dropIndexes()
    #expect(try schema() == before)
  }
}

extension Tree {
  func ids(_ query: NodeQuery) throws -> [NodeID] {
    var ids: [NodeID] = []
    try forEachNode(query) { ids.append($0.id) }
    #expect(try count(query).count == ids.count)
    return ids
  }
}
