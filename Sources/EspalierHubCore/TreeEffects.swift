import EspalierBase
import EspalierReplication

/// What a request about a tree has done or asks for, beyond its owner's trees.
final class TreeEffects {
  /// Whose devices have news.
  private(set) var topics: Set<Topic> = []
  /// The users who have lost marks along with forgotten ids.
  var usersWithGaps: Set<ExactText> = []
  /// Why the tree is to end, for everybody or for a sender who leaves it.
  var ending: EndingCause?

  func tell(_ users: [String]) {
    topics.formUnion(users.map(Topic.init(of:)))
  }
}
