import Espalier
import Foundation

/// Whose a token is.
public struct HubAccount: Hashable, Sendable {
  /// The user's name, for `Store.user(named:)`.
  public let user: String
  /// When the token ends, if it does.
  public let tokenExpires: Timestamp?
}

extension HubClient {
  private struct AnyAnswer: Decodable {}

  /// Asks the hub whose the token is.
  ///
  /// ```swift
  /// let me = try await store.user(named: hub.account().user)
  /// ```
  ///
  /// - Complexity: One HTTP request.
  public func account() async throws -> HubAccount {
    let answer: HubAPI.Account = try await call(
      HubAPI.accountPath, body: nil, timeout: options.timeout)
    return HubAccount(user: answer.user, tokenExpires: answer.expires.flatMap(Timestamp.init))
  }

  /// Revokes the client's token, as when a person signs out. The client asks for no fresh one afterwards.
  ///
  /// - Complexity: One HTTP request.
  public func revokeToken() async throws {
    try await signOut(at: HubAPI.revocationPath, body: Data("{}".utf8)) { refusal in
      // The hub takes that token no longer, which is what was asked for.
      let cause = try? JSONDecoder().decode(HubAPI.Refusal.self, from: refusal).error
      return cause == "badToken" || cause == "badSignedToken"
    }
  }

  /// Deletes the user from the hub, with their tokens, marks and roles, and deletes their own trees for everybody.
  ///
  /// It can't be undone. The client asks for no fresh token afterwards, since signing in makes a new, empty account.
  ///
  /// - Parameter force: Whether to go ahead if one of those trees has other members.
  /// - Throws: `wouldLose` for such a tree, without `force`.
  /// - Complexity: Two HTTP requests.
  public func deleteAccount(force: Bool = false) async throws {
    // This renews a token that has expired, which the deletion itself must not.
    _ = try await account()
    try await signOut(
      at: HubAPI.deletionPath, body: JSONEncoder().encode(HubAPI.Deletion(force: force)))
  }

  /// Makes a request that ends the token. A live sync hears of that at once, and must not sign in again.
  private func signOut(
    at route: String, body: Data, isDone: (_ refusal: Data) -> Bool = { _ in false }
  ) async throws {
    await tokens.setRetired(true)
    do {
      let _: AnyAnswer = try await call(route, body: body, timeout: options.timeout) {
        isDone($0) ? AnyAnswer() : nil
      }
    } catch {
      await tokens.setRetired(false)
      throw error
    }
  }
}
