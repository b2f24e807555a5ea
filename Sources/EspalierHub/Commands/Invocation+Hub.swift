import Espalier
import EspalierCommandLine
import EspalierFormats
import EspalierHTTP
import Foundation

extension Invocation {
  /// The way to the hub that a word stands for. See `peer(_:)`.
  func hub(_ word: String?) throws -> HubClient {
    try hubClient(for: peer(word))
  }

  func hubClient(for peer: Peer) throws -> HubClient {
    let url = try hubURL(peer.address)
    let credentials = try credentials(for: peer)
    let path = arguments.value(.tokenFile)
    guard arguments.has(.watch), path != "-" else {
      return try HubClient(url: url, credentials: credentials)
    }
    // A watch outlasts a token that expires, if its file or its remote gets a new one. A pipe gives one only once.
    let remote = peer.remote?.user?.isExactly(user) == true ? peer.remote : nil
    let first = Locked<String?>(credentials.token)
    return try HubClient(url: url, options: credentials.options) {
      if let token = first.withLock({ $0.take() }) { return token }
      let token =
        try path.map(Self.token(in:)) ?? remote.flatMap(Credentials.init(of:))?.token ?? ""

      return token.isEmpty ? credentials.token : token
    }
  }

  func hubURL(_ address: String) throws -> URL {
    guard let url = URL(string: address), ["http", "https"].contains(url.scheme?.lowercased())
    else {
      throw Failure(
        "that is not a hub's URL, such as https://hub.example.org; `espalier sync` and `espalier tree join` take a store's path too"
      )
    }
    return url
  }

  /// What the options give, and else what was saved for the remote. A saved token goes before the environment's,
  /// which may be another hub's.
  func credentials(for peer: Peer) throws -> Credentials {
    let saved = try peer.remote.flatMap(Credentials.init(of:))
    let isSavedForUser = peer.remote?.user?.isExactly(user) == true
    guard
      let token = try arguments.value(.tokenFile).map(Self.token(in:))
        ?? (isSavedForUser ? saved?.token : nil)
        ?? ThisProcess.environment("ESPALIER_TOKEN")?.trimmingCharacters(
          in: .whitespacesAndNewlines)
    else {
      let other =
        isSavedForUser
        ? nil : peer.remote?.user.map { "that remote is for the user \(quoted($0)), and " }
      throw Failure(
        "\(other ?? "")a hub needs a token, which `espalier-hub token create` makes; put it in $ESPALIER_TOKEN, or name its file with --token-file"
      )
    }
    var credentials = Credentials(token: token)
    credentials.allowsPlainHTTP = arguments.has(.allowHTTP) || saved?.allowsPlainHTTP == true
    credentials.certificateAuthorities =
      try arguments.value(.caFile).map { try UnicodeInput.text(path: $0, limit: .certificates) }
      ?? saved?.certificateAuthorities
    return credentials
  }

  private static func token(in path: String) throws -> String {
    try UnicodeInput.text(path: path == "-" ? nil : path, limit: .token).trimmingCharacters(
      in: .whitespacesAndNewlines)
  }
}

extension HubClient {
  init(url: URL, credentials: Credentials) throws {
    try self.init(url: url, token: credentials.token, options: credentials.options)
  }
}

extension Credentials {
  fileprivate var options: HubClient.Options {
    var options = HubClient.Options()
    options.allowsPlainHTTP = allowsPlainHTTP
    options.certificateAuthorities = certificateAuthorities
    return options
  }
}
