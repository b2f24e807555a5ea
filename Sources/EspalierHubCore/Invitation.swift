import EspalierBase
import EspalierReplication

/// What a hub keeps of an invitation to a tree.
package struct Invitation {
  /// The hash of its code. That has 128 random bits, so a plain hash can't be reversed by guessing.
  package let hash: String
  package let grant: Grant
  /// When it ends, in milliseconds since 1970.
  package let expires: Int64
  package let inviter: String
  /// Who has taken it. It stays until it expires, so that they may repeat their request.
  package var guest: String?

  package init(hash: String, grant: Grant, expires: Int64, inviter: String, guest: String? = nil) {
    self.hash = hash
    self.grant = grant
    self.expires = expires
    self.inviter = inviter
    self.guest = guest
  }

  /// Makes a *bar*, which has no code. It keeps one user from taking the invitations before a revision.
  init(barring user: String, in instance: String, before revision: Int64, until expires: Int64) {
    let hash = SHA256.hex(of: "bar \(instance) \(user)")
    self.init(
      hash: hash, grant: Grant(.reader, revision: revision), expires: expires, inviter: "",
      guest: user)
  }

  var isBar: Bool { inviter.isEmpty }

  /// Makes a code. Its prefix lets secret scanners find one that has leaked.
  static func makeCode() -> String {
    "espi_" + SyncFormat.makeSecret()
  }

  /// Hashes a code, in whatever case and with whatever white space it was typed.
  package static func hash(code: String) -> String {
    SHA256.hex(of: code.lowercased().filter { !$0.isWhitespace })
  }
}
