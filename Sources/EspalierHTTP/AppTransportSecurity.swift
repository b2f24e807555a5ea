import Foundation

/// Recognizes the refusals of App Transport Security, the policy that Apple's platforms apply to an app's
/// requests. Only a change of the app or of the hub ends them, so they are not worth another try.
enum AppTransportSecurity {
  /// Where a failed TLS handshake's own status is in a `URLError`.
  private static let statusKey: String = "_kCFStreamErrorCodeKey"
  /// The status `errSSLFatalAlert`, which the policy gives for a certificate that the system's authorities
  /// don't vouch for.
  private static let fatalAlert: Int = -9_802
  /// The statuses from `errSSLATSCertificateTrustViolation` to `errSSLATSViolation`.
  private static let violations: ClosedRange<Int> = -9_886...(-9_880)

  /// Whether the policy caused the error.
  ///
  /// The login page of a hotel's network fails a handshake in the same way, and that passes. So a failed
  /// handshake counts only if `isHub` finds that the client's own authorities vouch for the server.
  static func hasRefused(with error: URLError, isHub: () -> Bool) -> Bool {
    if error.code == .appTransportSecurityRequiresSecureConnection { return true }
    guard error.code == .secureConnectionFailed, let status = error.userInfo[statusKey] as? Int
    else { return false }
    return (status == fatalAlert || violations.contains(status)) && isHub()
  }
}
