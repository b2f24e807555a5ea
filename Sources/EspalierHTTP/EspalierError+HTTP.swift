import Espalier
import Foundation

extension EspalierError {
  init(_ failure: HTTPCall.Failure, from hub: String) {
    switch failure {
    case .tooLarge:
      self.init(
        .unreachable,
        "\(hub) did not answer as a hub does: the limit for a reply is \(HTTPCall.replyLimit >> 20) MiB"
      )
    case .untrusted(let cause):
      self.init(
        .unreachable,
        "cannot reach the hub at \(hub): \(cause); a private authority may have signed its certificate",
        remedies: [.giveCertificateAuthorities]
      )
    case .unreadableAuthorities:
      self.init(
        .invalidInput,
        "what was given for the authority holds no certificate that can be read; one in PEM starts with \(HTTPCall.certificateStart)",
        remedies: [.giveCertificateAuthorities]
      )
    case .refusedByAppTransportSecurity:
      self.init(
        .notAllowed,
        "App Transport Security does not let this app reach \(hub); use https:// with a public authority's certificate, or in the app's Info.plist set NSExceptionAllowsInsecureHTTPLoads for the host under NSExceptionDomains"
      )
    }
  }

  /// Makes the error for any response but 200, whether of the hub or of a proxy before it.
  init(refusal reply: HTTPCall.Reply, from hub: String) {
    let status = reply.status
    let refusal = try? JSONDecoder().decode(HubAPI.Refusal.self, from: reply.body)
    let code: Code =
      switch status {
      case 401, 403: .unauthorized
      case 409 where refusal?.error == "wouldLose": .wouldLose
      case 413: .batchTooLarge
      case 507: .quotaExceeded
      case 408, 429, 500...: .unreachable
      default: .invalidInput
      }
    let cause: String
    var remedies: [Remedy] = []
    if (300..<400).contains(status), let target = reply.headers["location"] {
      cause =
        "it redirects to \(quoted(target)), and the token is not carried along; if that is your hub, sync with its URL"
    } else if status == 404, refusal?.error == "notFound" {
      cause =
        "there is no such route; check the URL, or upgrade the hub if it is of an earlier release"
    } else if let refusal {
      cause = String(refusal.message.prefix(500))
      remedies =
        switch (status, refusal.error) {
        case (401, "badToken"): [.createToken]
        case (403, "wrongUser"): [.actAsTokenUser]
        case (409, "wouldLose"): [.force]
        case (507, "quotaExceeded"): [.makeRoom]
        default: []
        }
    } else {
      cause = "that is not a hub's own answer; check the URL, and any proxy before the hub"
    }
    self.init(
      code, "\(hub) answered \(status): \(cause)", remedies: remedies,
      retryAfter: reply.headers["retry-after"].flatMap(Self.delay))
  }

  /// Reads a `Retry-After` header, which has seconds or a date. A day is the most that is believed.
  private static func delay(retryAfter text: String) -> Duration? {
    let formatter = DateFormatter()
    formatter.locale = Locale(identifier: "en_US_POSIX")
    formatter.dateFormat = "EEE, dd MMM yyyy HH:mm:ss zzz"
    let seconds: Double? =
      UInt64(text).map { Double($0) } ?? formatter.date(from: text)?.timeIntervalSinceNow
    return seconds.map { .seconds(min(max($0, 0), 86_400)) }
  }
}
