#if Hub
  import CJose
  import Espalier
  import Foundation

  /// An issuer's public keys, from a JWKS. libjose checks the signatures. Only one thread may use it at a time.
  final class KeySet {
    static let mostBytes: Int = 1 << 20

    let text: Data
    private let document: UnsafeMutablePointer<json_t>
    private let keys: [UnsafeMutablePointer<json_t>]

    init(_ text: Data) throws {
      try Limits.check("the key set", bytes: text.count, limit: Self.mostBytes)
      let parsed = text.withUnsafeBytes {
        json_loadb($0.baseAddress?.assumingMemoryBound(to: CChar.self), $0.count, 0, nil)
      }
      guard let parsed, let list = json_object_get(parsed, "keys"), list.pointee.type == JSON_ARRAY
      else {
        json_decref(parsed)
        throw EspalierError(
          .invalidInput, #"it is no JWKS, which is a JSON object with a list of "keys""#)
      }
      self.text = text
      document = parsed
      keys = (0..<json_array_size(list)).compactMap { json_array_get(list, $0) }
    }

    deinit {
      json_decref(document)
    }

    /// Whether any of its keys could sign a token.
    var hasUsableKey: Bool {
      keys.contains { key in SignedToken.Algorithm.allCases.contains { suits(key, $0) } }
    }

    /// Whether one of its keys has signed the token. Any key that the token itself brings is ignored.
    func hasSigned(_ token: SignedToken) -> Bool {
      let settings = jose_cfg()
      let message = json_object()
      defer {
        json_decref(message)
        jose_cfg_decref(settings)
      }
      // libjose would print its reasons, with parts of the token.
      jose_cfg_set_err_func(settings, { _, _, _, _, _, _ in }, nil)
      for (name, part) in zip(["protected", "payload", "signature"], token.parts) {
        json_object_set_new(message, name, json_string(part))
      }
      return keys.contains { key in
        suits(key, token.algorithm)
          && (token.keyID == nil || member("kid", of: key) ?? token.keyID == token.keyID)
          && jose_jws_ver(settings, message, nil, key, false)
      }
    }

    private func suits(_ key: UnsafeMutablePointer<json_t>, _ algorithm: SignedToken.Algorithm)
      -> Bool
    {
      let hasType =
        switch algorithm {
        case .rs256: member("kty", of: key) == "RSA"
        case .es256: member("kty", of: key) == "EC" && member("crv", of: key) == "P-256"
        }
      return hasType && member("use", of: key) ?? "sig" == "sig"
        && member("alg", of: key) ?? algorithm.rawValue == algorithm.rawValue
    }

    private func member(_ name: String, of key: UnsafeMutablePointer<json_t>) -> String? {
      json_string_value(json_object_get(key, name)).map { String(cString: $0) }
    }
  }
#endif
