import EspalierBase

/// What stands for a user in a hub's rows that outlast them. No token has the same hash, since none has a space.
package func hashOfName(_ user: String) -> String {
  SHA256.hex(of: "user \(user)")
}

/// What stands for a user among a hub's revocations if they have deleted their account themselves.
package func hashOfDeletion(by user: String) -> String {
  SHA256.hex(of: "deleted \(user)")
}
