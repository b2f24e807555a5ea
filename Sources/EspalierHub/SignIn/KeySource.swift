#if Hub
  import Espalier
  import EspalierFormats
  import EspalierHTTP
  import Foundation

  /// Where an issuer publishes its keys.
  enum KeySource: Sendable {
    case file(String)
    case url(URL)

    /// Reads a path or a URL. Keys that came over plain HTTP could be anybody's, so that is for this machine alone.
    init(_ text: String) throws {
      guard text.drop(while: \.isLetter).hasPrefix("://") else {
        self = .file(text)
        return
      }
      guard let url = URL(string: text), let host = url.host, let scheme = url.scheme?.lowercased(),
        scheme == "https" || scheme == "http" && isLoopback(host)
      else {
        throw EspalierError(
          .invalidInput, "--jwks takes a file, an https:// URL, or an http:// URL on this machine")
      }
      self = .url(url)
    }

    /// How long its keys are used before they are read again, so that one that is withdrawn stops working.
    var lifetime: Duration {
      if case .file = self { .seconds(1) } else { .seconds(300) }
    }

    /// The least time between two reads for tokens that no known key has signed, and before one after a failure.
    var rest: Duration {
      if case .file = self { .milliseconds(10) } else { .seconds(5) }
    }

    func read() async throws -> Data {
      switch self {
      case .file(let path): Data(try UnicodeInput.text(path: path, limit: .certificates).utf8)
      case .url(let url): try await download(url, timeout: 4)
      }
    }
  }
#endif
