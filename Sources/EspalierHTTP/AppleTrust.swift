#if !canImport(CEspalierCurl)
  import Foundation

  #if canImport(FoundationNetworking)
    import FoundationNetworking
  #endif
  #if canImport(Security)
    import Security
  #endif

  extension URLProtectionSpace {
    /// Accepts a server whose certificate one of the authorities has signed, and refuses any other.
    /// Nil if the challenge is not about a certificate.
    func credential(trusting authorities: String) throws -> URLCredential? {
      let encoded = authorities.components(separatedBy: HTTPCall.certificateStart).dropFirst()
        .compactMap {
          Data(base64Encoded: String($0.prefix { $0 != "-" }), options: .ignoreUnknownCharacters)
        }
      #if canImport(Security)
        guard let trust = serverTrust else { return nil }
        let anchors = encoded.compactMap { SecCertificateCreateWithData(nil, $0 as CFData) }
        // Setting anchors also turns the system's off.
        guard !anchors.isEmpty,
          SecTrustSetAnchorCertificates(trust, anchors as CFArray) == errSecSuccess
        else { throw HTTPCall.Failure.unreadableAuthorities }
        var cause: CFError?
        guard SecTrustEvaluateWithError(trust, &cause) else {
          throw HTTPCall.Failure.untrusted(cause?.localizedDescription ?? "it is not trusted")
        }
        return URLCredential(trust: trust)
      #else
        throw HTTPCall.Failure.untrusted(
          "\(encoded.count) authorities can't be set on this platform")
      #endif
    }
  }
#endif
