import Espalier

/// A way to read a source that a rule has put forward, or a step towards several.
struct Proposal {
  /// How good its reason is.
  enum Basis: Comparable {
    /// The source looks that way.
    case likely
    /// The source could hardly look that way by chance.
    case telling
    /// The source or an option says so.
    case stated
  }

  enum Step {
    case read((NodeCollector) throws -> Void)
    /// Works out further proposals, best first, once they are needed.
    case branch(() throws -> [Proposal])
  }

  /// The name of the rule, or nil for a step that leaves that to the others.
  var rule: String?
  var basis: Basis = .stated
  /// The options that state it.
  var options: SourceReader
  /// What has been found out on the way to it, for people to verify.
  var note: String?
  /// What the source leaves open, unless it states or proves this reading.
  var doubt: EspalierError?
  /// Whether it is only one of the ways to read what the source states.
  var isOpen: Bool = false
  let step: Step
}
