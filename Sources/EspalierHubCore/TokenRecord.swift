import EspalierBase

/// What a hub keeps of a token.
package struct TokenRecord: Equatable, Sendable {
  package let hash: String
  package let user: String
  package let label: String
  /// When it was made, in milliseconds since 1970.
  package let created: Int64

  package init(hash: String, user: String, label: String, created: Int64) {
    self.hash = hash
    self.user = user
    self.label = label
    self.created = created
  }

  package func check() throws {
    try Limits.checkIdentifier("the user's name", bytes: user.utf8.count)
    try Limits.check("the label", bytes: label.utf8.count, limit: Limits.idBytes)
  }
}
