#if Hub
  import CJose
  import Espalier
  import Foundation

  /// A JWT whose form and claims are good. Its signature has yet to be checked.
  struct SignedToken: Sendable {
    enum Algorithm: String, CaseIterable {
      case rs256 = "RS256"
      case es256 = "ES256"
    }

    private struct Header: Decodable {
      let alg: String
      let kid: String?
      let crit: [String]?
    }

    private struct Claims: Decodable {
      let iss: String?
      let aud: Audiences?
      let sub: String?
      let exp: Double?
      let nbf: Double?
      let iat: Double?
    }

    /// One name, or a list of them.
    private struct Audiences: Decodable {
      let names: [String]

      init(from decoder: any Decoder) throws {
        names = try (try? [String(from: decoder)]) ?? [String](from: decoder)
      }
    }

    /// How many seconds the issuer's clock may be ahead of the hub's.
    private static let leeway: Double = 5
    /// The end of the year 9999, in seconds since 1970.
    private static let lastSecond: Double = 253_402_300_799

    /// The header, the claims and the signature, as they came.
    let parts: [String]
    let algorithm: Algorithm
    let keyID: String?
    let user: String
    /// When it ends, in milliseconds since 1970.
    let expires: Int64
    /// When it was issued, in seconds since 1970, if it says so.
    let issued: Int64?

    /// Reads a token, and refuses one that is not for this hub now. No refusal repeats anything of it.
    init(_ text: Substring, issuer: String, audience: String, now: Int64) throws {
      parts = text.utf8.split(separator: UInt8(ascii: "."), omittingEmptySubsequences: false).map {
        String(decoding: $0, as: UTF8.self)
      }
      guard parts.count == 3, let header: Header = Self.decode(parts[0]),
        let claims: Claims = Self.decode(parts[1]),
        header.crit == nil
      else { throw HTTPError.badSignedToken("is malformed") }
      guard let algorithm = Algorithm(rawValue: header.alg) else {
        throw HTTPError.badSignedToken("is not signed with RS256 or ES256")
      }
      guard claims.iss?.isExactly(issuer) == true else {
        throw HTTPError.badSignedToken("is from another issuer")
      }
      guard claims.aud?.names.contains(where: audience.isExactly) == true else {
        throw HTTPError.badSignedToken("is for another audience")
      }
      guard let user = claims.sub, (1...Limits.idBytes).contains(user.utf8.count) else {
        throw HTTPError.badSignedToken("names no user in sub")
      }
      guard let end = claims.exp else { throw HTTPError.badSignedToken("has no exp") }
      let seconds = Double(now) / 1_000
      guard end > seconds else { throw HTTPError.expiredToken }
      guard claims.nbf ?? 0 <= seconds + Self.leeway else {
        throw HTTPError.badSignedToken("is not valid yet")
      }
      self.algorithm = algorithm
      self.user = user
      keyID = header.kid
      expires = Int64(min(end, Self.lastSecond) * 1_000)
      issued = claims.iat.map { Int64(min(max($0, 0), Self.lastSecond)) }
    }

    /// What its hash is made of. That leaves out the signature, of which one token can have several spellings,
    /// and has a space, so that no other kind of token has the same.
    var identity: String { "signed \(parts[0]).\(parts[1])" }

    private static func decode<Value: Decodable>(_ part: String) -> Value? {
      var bytes = [UInt8](repeating: 0, count: part.utf8.count)
      let count = jose_b64_dec_buf(part, part.utf8.count, &bytes, bytes.count)
      return bytes.indices.contains(count)
        ? try? JSONDecoder().decode(Value.self, from: Data(bytes[..<count])) : nil
    }
  }

  extension HTTPError {
    static let expiredToken: HTTPError = badSignedToken("has expired")
    static let endedSignedToken: HTTPError = badSignedToken("has expired or been revoked")

    static func badSignedToken(_ problem: String) -> HTTPError {
      HTTPError(
        401, "badSignedToken", "the token \(problem); sign in again",
        headers: ["WWW-Authenticate": #"Bearer error="invalid_token""#])
    }
  }
#endif
