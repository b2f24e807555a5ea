import Espalier
import EspalierHubCore

extension TreeLogRepository: OwnedTrees {
  package func tree(named name: String) throws -> (any HubTree)? { try find(name) }

  package func trees() throws -> [any HubTree] { try all() }

  package func uploads() throws -> [any HubTree] { try partial() }

  package func beginUpload(named name: String, base: BaseManifest) throws -> any HubTree {
    try create(name, base: base)
  }

  package func complete(_ upload: any HubTree) throws {
    try complete(key: upload.key, name: upload.name)
  }

  package func remove(_ tree: any HubTree) throws {
    try remove(key: tree.key)
  }
}

extension StoredTreeLog: HubTree {
  package func roles() throws -> [TreeMember] {
    try members().compactMap { user, role in role.map { TreeMember(user: user, role: $0) } }
  }

  package func set(_ role: TreeRole?, of user: String) throws {
    try role == nil ? remove(member: user) : add(member: user, role: role)
  }
}
