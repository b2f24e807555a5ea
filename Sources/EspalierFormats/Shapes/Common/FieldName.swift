import Espalier

/// A column's or key's name, with what people usually mean by it.
struct FieldName {
  /// The column or attribute in which an export marks its lazy nodes. A plain `lazy` is anyone's data.
  static let lazy: String = "espalier.lazy"
  /// The column in which an export lists, with `|` between them, the keys whose cells in that row are JSON.
  static let json: String = "espalier.json"
  /// The column in which an export lists a row's keys likewise, if their order is not that of the columns.
  static let order: String = "espalier.order"

  private static let ids: [String] = [
    "id", "ids", "nodeid", "uniqueid", "uid", "uuid", "guid", "key", "code", "pk", "childid",
    "childrenid", "child", "node", "编号", "编码", "代码",
  ]
  private static let parents: Set<String> = [
    "parents", "pid", "ppid", "broader", "pcode", "fatherid", "superid", "upid", "childof",
    "subclassof", "subaccountof",
  ]
  private static let parentWords: Set<String> = ["parent", "padre", "pai", "eltern", "родитель"]
  private static let superiors: [String] = [
    "reportsto", "manager", "mgr", "supervisor", "boss", "superior",
  ]
  private static let names: [String] = [
    "name", "title", "text", "label", "displayname", "fullname", "caption", "topic", "labels",
    "nombre", "nome", "nom", "naam", "titel", "titre", "titulo", "bezeichnung", "название", "名前",
    "名称",
  ]
  private static let lists: Set<String> = [
    "items", "item", "nodes", "contents", "entries", "detailarray", "details", "kids", "branches",
    "leaves", "outline", "outlines", "routes", "reports", "directreports", "folders", "files",
  ]
  private static let paths: Set<String> = [
    "path", "fullpath", "pathname", "hierarchy", "lineage", "breadcrumb", "breadcrumbs", "taxonomy",
    "category", "categories", "account", "fullname", "路径",
  ]
  private static let levelWords: [String] = [
    "level", "lvl", "lv", "l", "tier", "cat", "category", "depth", "layer", "h", "heading", "级",
  ]
  private static let ranks: Set<String> = [
    "domain", "superkingdom", "kingdom", "phylum", "class", "order", "family", "genus", "species",
    "continent", "region", "country", "state", "province", "county", "city", "district", "town",
    "sector", "section", "segment", "division", "department", "group", "unit", "team", "industry",
    "category", "commodity", "省", "市", "区", "县", "区县",
  ]

  private static let codeWords: Set<String> = [
    "code", "codes", "codigo", "código", "codice", "kod", "kode", "notation", "account", "konto",
    "compte", "cuenta", "naics",
    "sic", "isic", "nace", "cpc", "cpa", "hs", "icd", "atc", "isco", "coicop", "编码", "代码", "код",
  ]

  /// The starts of words, in several languages, that make a column more likely to play a part. They decide
  /// nothing by themselves.
  private static let parentHints: [String] = [
    "parent", "superior", "supérieur", "padre", "madre", "pai", "pere", "père", "mere", "mère",
    "father", "mother",
    "übergeord", "uebergeord", "ober", "vorgesetz", "ouder", "bovenlig", "overordn", "överordn",
    "nadrz", "nadř", "induk", "atasan", "üst", "jefe", "chef", "manager", "supervisor", "report",
    "upper", "under", "belongs", "родител", "вышестоящ", "親", "상위", "부모", "父", "上级", "上級",
  ]
  private static let nameHints: [String] = [
    "name", "nom", "nome", "nombre", "naam", "nama", "namn", "navn", "nimi", "nazw", "náz", "naziv",
    "név", "megnev", "adı", "title", "titel", "titre", "tít", "titol", "titul", "intitul", "label",
    "libell", "denomin", "design", "désign", "descri", "bezeich",
    "benämn", "omschrijv", "uraian", "term", "item", "task", "назв", "наимен", "名", "명", "tên",
  ]
  private static let depthHints: [String] = [
    "level", "lvl", "depth", "deep", "indent", "tier", "nivel", "nível", "niveau", "livello",
    "ebene",
    "stufe", "nivå", "poziom", "úroveň", "уровень", "层级", "级别", "階層", "レベル", "레벨",
  ]

  /// The name in lower case and without punctuation, so that `Parent ID` and `parent_id` are alike.
  let key: String

  private let words: [String]

  init(_ text: String) {
    var words = [""]
    for (previous, character) in zip(" " + text, text.prefix(200)) {
      let isPartOfWord = character.isLetter || character.isNumber
      if !isPartOfWord || (character.isUppercase && previous.isLowercase) { words.append("") }
      if isPartOfWord { words[words.count - 1] += character.lowercased() }
    }
    self.words = words.filter { !$0.isEmpty }
    key = words.joined()
  }

  /// Whether it names a parent, as `Parent Account` and `parentid` do, but not `is_parent` or `Parenting`.
  var isParent: Bool {
    if Self.parents.contains(key) || key.hasPrefix("父") || key.hasPrefix("上级") { return true }
    if Self.superiors.contains(where: { key == $0 || key == "\($0)id" }) { return true }
    if words.contains(where: Self.parentWords.contains) {
      return words.count <= 4 && !words.contains(where: ["is", "has", "count"].contains)
    }
    return (Self.ids + ["name"]).contains { key == "parent\($0)" || key == "\($0)parent" }
  }

  var hintsAtParent: Bool {
    isParent
      || hasWord(startingWith: Self.parentHints)
        && !words.contains(where: ["is", "has", "count"].contains)
  }
  /// Whether it usually holds a remark on its row.
  var isRemark: Bool {
    hasWord(startingWith: ["note", "remark", "comment", "descri", "defin", "link", "url"])
  }
  var hintsAtName: Bool {
    !hintsAtParent && (nameRank > 0 || hasWord(startingWith: Self.nameHints))
  }
  var hintsAtDepth: Bool { hasWord(startingWith: Self.depthHints) }

  /// Whether both start with one word, as the same column in two languages does.
  func startsAs(_ other: FieldName) -> Bool {
    words.first != nil && words.first == other.words.first
  }

  private func hasWord(startingWith starts: [String]) -> Bool {
    words.contains { word in
      starts.contains {
        word == $0 || ($0.utf8.count > 3 || !$0.allSatisfy(\.isASCII)) && word.hasPrefix($0)
      }
    }
  }

  /// Whether it is about the person whom a row's person reports to.
  var isSuperior: Bool { Self.superiors.contains(where: key.hasPrefix) }

  /// Whether an id's column is called after it: `Account No` after `Account`, `dept_id` after
  /// `department` or `dept_name`.
  func isNamed(by id: FieldName) -> Bool {
    guard id.idRank == 1, id.words.count > 1, let stem = id.words.first else { return false }
    return key == id.words.dropLast().joined() || key == "\(id.words.dropLast().joined())name"
      || (words.count == 1 && stem.count > 2 && key.hasPrefix(stem.prefix(3)))
  }

  /// How well it suits an id: 0 for not at all, and up to 3 for `id` itself.
  var idRank: Int {
    if Self.ids.contains(key) { return key == "id" ? 3 : 2 }
    return !isParent && ["id", "code", "key", "no", "number"].contains(where: key.hasSuffix) ? 1 : 0
  }

  /// Its `idRank`, or 4 if `parent` is named after it, as `parentCode` is after `code`.
  func idRank(parent: FieldName) -> Int {
    let isNamesake = ["parent\(key)", "\(key)parent", "p\(key)"].contains(parent.key)
    return !key.isEmpty && isNamesake && nameRank == 0 ? 4 : idRank
  }

  /// Whether it may be taken for an id where no parent refers to it, if its values are distinct.
  var isOwnID: Bool { idRank > 1 || (idRank == 1 && words.count > 1 && words.last == "id") }

  /// Whether it holds ids, in a table that refers to a tree's nodes.
  var isReferringID: Bool { isOwnID || key.hasSuffix("taxid") }

  /// How well it suits a node's name: 0 for not at all, and over 2 for the usual words.
  var nameRank: Int {
    if let index = Self.names.firstIndex(of: key) { return Self.names.count + 2 - index }
    if isParent || isSuperior || words.first == "meta" { return 0 }
    if key.hasPrefix("name") || ["name", "title", "label", "名称"].contains(where: key.hasSuffix) {
      return 2
    }
    return key == "description" ? 1 : 0
  }

  /// Whether it is part of a person's name, beside which a `title` is a job's.
  var isPersonalName: Bool {
    [
      "firstname", "lastname", "surname", "givenname", "familyname", "employeename", "first",
      "last",
    ].contains(key)
  }

  /// How well it suits children: 2 for a word that means them, 1 for a list that often holds them, and else 0.
  var childrenRank: Int {
    let isSub =
      key.hasPrefix("sub")
      && (key.hasSuffix("s") || ["sub", "submenu", "sublist", "subtree"].contains(key))
      && !["subject", "subscri", "subtit", "subtot", "submi", "substi"].contains(
        where: key.hasPrefix)
    if isSub || key.contains("child") || key.hasPrefix("子") { return isParent ? 0 : 2 }
    return Self.lists.contains(key) ? (key == "detailarray" ? 2 : 1) : 0
  }

  /// Whether it names its row's own path, unlike `photo_path`, which leads to something else.
  var isPath: Bool {
    let owners = ["category", "file", "folder", "node", "tree", "name", "item", "org"]
    return Self.paths.contains(key) || words.last == "hierarchy"
      || owners.contains { key == "\($0)path" }
  }

  /// Whether it is a step of a usual hierarchy, such as `genus` or `subregion`.
  var isRank: Bool {
    let stem = stemUnderSubs.stem
    return Self.ranks.contains(stem.hasSuffix("name") ? String(stem.dropLast(4)) : stem)
  }

  /// Whether it is a rank of living things, under which `NA` is no name.
  var isTaxonomicRank: Bool {
    [
      "domain", "superkingdom", "kingdom", "phylum", "division", "class", "order", "superfamily",
      "family", "tribe", "genus", "species",
    ]
    .contains(stemUnderSubs.stem)
  }

  /// Whether it usually holds the codes of a classification, and not mere serial numbers.
  var isCode: Bool {
    let words = words.map { $0.filter(\.isLetter) }
    return key.hasSuffix("code") || words.contains(where: Self.codeWords.contains)
  }

  var isLeft: Bool { ["lft", "left", "nleft", "nsleft"].contains(key) }
  var isRight: Bool { ["rgt", "rght", "right", "nright", "nsright"].contains(key) }
  /// Whether it tells apart nested sets that each count from 1.
  var isTreeNumber: Bool {
    ["treeid", "treeroot", "rootid", "root", "tree", "scope"].contains(key)
  }

  /// Whether it holds the number of a row's level.
  var isDepth: Bool {
    ["level", "lvl", "depth", "indent", "outlinelevel", "bomlevel"].contains(key)
  }

  /// The series of level columns that it belongs to, and its place there: `Tier 2`, `Subcategory`.
  var level: (series: String, number: Int)? {
    let digits = key.filter(\.isWholeNumber)
    guard let number = digits.count == 1 ? digits.first?.wholeNumberValue : Int(digits) else {
      return key.isEmpty ? nil : (stemUnderSubs.stem, stemUnderSubs.subs)
    }
    let series = key.filter { !$0.isWholeNumber }
    let parts: [Substring] = words.flatMap { $0.split(whereSeparator: \.isWholeNumber) }
    let isLevel = Self.levelWords.contains { word in
      parts.contains { $0 == word } || ((word.count > 3 || word == "级") && series.contains(word))
    }
    return isLevel ? (series, number) : nil
  }

  private var stemUnderSubs: (stem: String, subs: Int) {
    var stem: Substring = key.hasPrefix("main") ? key.dropFirst(4) : key[...]
    var subs = 0
    while stem.hasPrefix("sub") {
      stem = stem.dropFirst(3)
      subs += 1
    }
    return (String(stem), subs)
  }

  var isExpanded: Bool { ["expanded", "isexpand", "isexpanded", "isopen"].contains(key) }
  var isSelected: Bool { key == "selected" }

  /// What a flag's text means, or nil if it is not a yes or a no.
  static func truth(_ text: String) -> Bool? {
    switch text.lowercased() {
    case "true", "1", "yes", "y", "t", "x", "on": true
    case "false", "0", "no", "n", "f", "", "off", "null": false
    default: nil
    }
  }

  /// What a flag's text says of a node. An empty cell doesn't say that it is not selected.
  static func traits(saying text: String, ofSelection isSelection: Bool) -> SourceTraits? {
    truth(text).map { isOn in
      isOn
        ? (isSelection ? .selected : .expanded)
        : isSelection && !["", "null"].contains(text.lowercased()) ? .unselected : []
    }
  }
}
