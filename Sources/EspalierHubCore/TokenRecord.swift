import EspalierBase

/// What a hub keeps of a token.
package struct TokenRecord: Equatable, Sendable {
  package let hash: String
  package let user: String
  package let label: String
  /// When it was made, in milliseconds since 1970.
  package let created: Int64
  /// When it ends, if it does.
  package let expires: Int64?
  /// Whether an app's own issuer has signed it. Its removal then takes a `Revocation`, or it would be let in again.
  package let isSigned: Bool

  package init(
    hash: String, user: String, label: String, created: Int64, expires: Int64? = nil,
    isSigned: Bool = false
  ) {
    self.expires = expires
    self.isSigned = isSigned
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

/// Whose a token is, and until when.
package struct TokenHolder: Equatable, Sendable {
  package let user: String
  package let expires: Int64?

  package init(user: String, expires: Int64?) {
    self.user = user
    self.expires = expires
  }
}

/// Refuses signed tokens that are otherwise good: one token, or those that a user was issued before their removal.
package struct Revocation: Equatable {
  /// The hash of the token, or of the user's name.
  package let hash: String
  package let isUser: Bool
  /// When the token expires, or when the user was removed.
  package let time: Int64

  package init(hash: String, isUser: Bool, time: Int64) {
    self.hash = hash
    self.isUser = isUser
    self.time = time
  }
}
