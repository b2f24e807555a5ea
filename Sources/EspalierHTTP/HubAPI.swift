import Espalier

/// What the hub and its clients agree on, beyond the sync messages.
package enum HubAPI {
  package static let healthPath: String = "/health"
  package static let syncPath: String = "/v1/sync"
  package static let waitPath: String = "/v1/wait"
  package static let accountPath: String = "/v1/account"
  package static let revocationPath: String = "/v1/account/revoke"
  package static let deletionPath: String = "/v1/account/delete"

  /// How many seconds a wait lasts if it names no timeout.
  package static let usualWait: Int = 30

  package static func path(of action: TreeRequest.Action) -> String {
    "/v1/trees/\(action.rawValue)"
  }

  /// The body of any response but 200.
  package struct Refusal: Codable {
    package let error: String
    package let message: String

    package init(error: String, message: String) {
      self.error = error
      self.message = message
    }
  }

  /// The answer to any request about an account.
  package struct Account: Codable {
    package let user: String
    /// When the token ends, in RFC 3339.
    package let expires: String?

    package init(user: String, expires: String?) {
      self.user = user
      self.expires = expires
    }
  }

  package struct Deletion: Codable {
    package let force: Bool?
  }

  /// The answer to a wait.
  package struct LogEnd: Codable, Sendable {
    package let cursor: String
    package let changed: Bool

    package init(cursor: String, changed: Bool) {
      self.cursor = cursor
      self.changed = changed
    }
  }
}
