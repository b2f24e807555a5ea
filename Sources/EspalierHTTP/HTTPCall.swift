import Espalier
import Foundation

/// A request to a hub. Whatever sends it keeps no cookies and follows no redirect.
struct HTTPCall: Sendable {
  struct Reply: Sendable {
    let status: Int
    /// The headers, by their names in lower case.
    let headers: [String: String]
    let body: Data
  }

  /// The failures that a session tells apart from a hub that is out of reach.
  enum Failure: Error {
    case tooLarge
    /// The server's certificate is not trusted, for the reason given.
    case untrusted(String)
    case unreadableAuthorities
    case refusedByAppTransportSecurity
  }

  /// The most bytes in a reply. The largest sync message, with every byte of its text escaped, is smaller.
  static let replyLimit: Int = 32 << 20
  static let certificateStart: String = "-----BEGIN CERTIFICATE-----"

  let url: URL
  let headers: [String: String]
  /// What to POST, or nil for a GET.
  let body: Data?
  /// How many seconds the hub may stay silent.
  let timeout: Int
  /// The certificates of the authorities to trust, in PEM, or nil for the system's.
  let authorities: String?

  /// Whether a proxy that the system or the environment names may carry it. A proxy could read the token
  /// of a call without TLS, and through one, what is meant for this machine would leave it.
  var allowsProxy: Bool { url.scheme == "https" && !staysOnMachine }

  var staysOnMachine: Bool { isLoopback(url.host ?? "") }
}

/// Gets a document with no token, as a hub gets the keys of an issuer.
package func download(_ url: URL, timeout seconds: Int) async throws -> Data {
  let call = HTTPCall(url: url, headers: [:], body: nil, timeout: seconds, authorities: nil)
  let reply: HTTPCall.Reply
  do { reply = try await HTTPSession.shared.send(call) } catch HTTPCall.Failure.untrusted(let cause)
  {
    throw EspalierError(.unreachable, cause)
  } catch {
    throw EspalierError(
      .unreachable, error is HTTPCall.Failure ? "\(error)" : error.localizedDescription)
  }
  guard reply.status == 200 else {
    throw EspalierError(.unreachable, "it answered \(reply.status)")
  }
  return reply.body
}
