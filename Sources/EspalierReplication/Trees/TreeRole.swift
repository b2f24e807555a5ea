/// What a user may do with a tree on a hub. Later versions may add roles.
public struct TreeRole: RawRepresentable, Codable, Hashable, Sendable {
  /// The role that sends and receives changes, and gives others their roles.
  public static let owner: TreeRole = TreeRole(rawValue: "owner")
  /// The role that sends and receives changes.
  public static let writer: TreeRole = TreeRole(rawValue: "writer")
  /// The role that only receives changes.
  public static let reader: TreeRole = TreeRole(rawValue: "reader")

  /// The role's name.
  public let rawValue: String

  /// The role with this name.
  public init(rawValue: String) {
    self.rawValue = rawValue
  }
}

/// A user who has a role in a tree on a hub.
public struct TreeMember: Codable, Hashable, Sendable {
  /// The user's name.
  public let user: String
  /// What the user may do.
  public let role: TreeRole

  /// Makes a member with these parts, for a preview or a test.
  public init(user: String, role: TreeRole) {
    self.user = user
    self.role = role
  }
}
