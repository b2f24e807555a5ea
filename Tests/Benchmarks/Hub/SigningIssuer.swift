import Foundation

/// Stands for an app's sign-in service. The `jose` command makes its RSA key, and signs.
struct SigningIssuer {
  private let folder: URL

  init(in folder: URL) throws {
    self.folder = folder
    try Shell.run(["jose", "jwk", "gen", "-i", #"{"alg":"RS256"}"#, "-o", path("key.json")])
    try Shell.run(["jose", "jwk", "pub", "-s", "-i", path("key.json"), "-o", path("jwks.json")])
  }

  /// Lists the options with which a hub trusts it.
  var options: [String] {
    ["--jwks", path("jwks.json"), "--issuer", "https://id.example.org", "--audience", "bench"]
  }

  /// Returns a token of about 800 bytes, as real ones have.
  func token(for user: String) throws -> String {
    let claims =
      #"{"iss":"https://id.example.org","aud":"bench","sub":"\#(user)","exp":\#(Int(Date().timeIntervalSince1970) + 3_600),"scope":"\#(String(repeating: "x", count: 220))"}"#
    try Data(claims.utf8).write(to: URL(filePath: path("claims.json")))
    return try Shell.output(of: [
      "jose", "jws", "sig", "-I", path("claims.json"), "-k", path("key.json"), "-c",
    ])
  }

  private func path(_ name: String) -> String {
    folder.appending(path: name).path
  }
}
