import EspalierBase
import EspalierReplication

/// Holds an owner's trees to a quota. It counts their ids, names and data, so that removing nodes makes room.
struct TreeQuota {
  /// A refusal that comes after a write, which the caller must undo.
  struct NoRoom: Error {
    let message: String
  }

  var byteLimit: Int = .max
  var treeLimit: Int = .max

  /// The limit on all bytes. It leaves room for the skeletons of removed nodes, which never go, and for a push
  /// that is under way, whose removals may come after its other changes.
  private var totalLimit: Int { min(byteLimit, .max / 4) * 2 + 16 << 20 }

  /// Throws unless there is room for one more tree with so much text.
  func admit(treeWith text: Int, in owned: any OwnedTrees) throws {
    let others = try owned.usage(beside: nil)
    guard others.count < treeLimit else {
      throw NoRoom(message: "the hub keeps at most \(counted(treeLimit, "tree")) for one owner")
    }
    guard text <= byteLimit - others.size.text else { throw full }
  }

  /// Throws unless there is room for what a request has added to a tree, and for the rest that it announces.
  ///
  /// A push of several batches is judged at its first, so that nobody is left with half of a step. An owner who is
  /// past a limit that was lowered may still do whatever adds nothing.
  func admit(
    _ request: TreeRequest, growing tree: any HubTree, from before: LogSize,
    in owned: any OwnedTrees
  ) throws {
    let after = tree.size
    let announced = request.finalSize ?? after.text
    guard announced > before.text || after.text > before.text || after.total > before.total else {
      return
    }
    let rest = try owned.usage(beside: tree.key).size
    let fitsInTheEnd =
      request.continues == true || announced <= max(before.text, byteLimit - rest.text)
    guard fitsInTheEnd else { throw full }
    guard after.total <= max(before.total, totalLimit - rest.total) else {
      throw NoRoom(
        message:
          "the hub keeps at most \(totalLimit) bytes for one owner, with what is left of removed nodes"
      )
    }
  }

  private var full: NoRoom {
    NoRoom(message: "the hub keeps at most \(byteLimit) bytes of trees for one owner")
  }

}
