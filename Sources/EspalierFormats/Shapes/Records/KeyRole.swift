/// What a key's name suggests, worked out once, since each record asks again.
struct KeyRole {
  static let none: KeyRole = KeyRole(FieldName(""))

  private static let wrappers: Set<String> = [
    "data", "result", "results", "rows", "records", "list", "response", "payload", "tree", "root",
    "roots", "value", "body", "content", "edges",
  ]
  private static let asides: Set<String> = [
    "meta", "metadata", "info", "links", "pagination", "paging", "schema", "errors", "status",
    "version", "checksum", "count", "total", "success", "msg", "message", "comment", "description",
    "license", "source", "updated",
  ]
  private static let attributeLists: Set<String> = [
    "tags", "keywords", "aliases", "synonyms", "labels", "roles", "permissions", "skills", "emails",
    "phones", "images", "links", "urls", "examples", "languages", "timezones", "attributes",
  ]

  let nameRank: Int
  let idRank: Int
  let childrenRank: Int
  let isOwnID: Bool
  let isParent: Bool
  let isPath: Bool
  let isPersonalName: Bool
  let isExpanded: Bool
  let isSelected: Bool
  /// Whether it usually holds the substance of a response or a file.
  let isWrapper: Bool
  /// Whether it usually stands beside that.
  let isAside: Bool
  /// Whether a list under it usually describes its node.
  let isAttributeList: Bool

  init(_ field: FieldName) {
    nameRank = field.nameRank
    idRank = field.idRank
    childrenRank = field.childrenRank
    isOwnID = field.isOwnID
    isParent = field.isParent
    isPersonalName = field.isPersonalName
    isExpanded = field.isExpanded
    isSelected = field.isSelected
    isPath = field.isPath
    isWrapper = Self.wrappers.contains(field.key)
    isAside = Self.asides.contains(field.key)
    isAttributeList = Self.attributeLists.contains(field.key) || field.isPath || field.isParent
  }
}
