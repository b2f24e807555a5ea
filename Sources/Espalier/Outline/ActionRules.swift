/// Which marks an action writes, by the user's policy and mode. The nodes may be stored or the app's own.
protocol ActionRules {
  associatedtype Target

  var settings: OutlineSettings { get }

  /// The node above level 1.
  func root() throws -> Target

  /// Those of a node's ancestors that are to be marked, from the top down.
  func ancestorsToMark(of node: Target, pastRoot: Bool) throws -> [Target]
}

extension ActionRules {
  private var policy: ExpansionPolicy { settings.expansion }
  private var mode: SelectionMode { settings.selection }

  func setOpen(_ isOn: Bool, _ node: Target, recursively: Bool) throws -> Marking<Target> {
    if isOn, recursively { try refuseInAccordion("expanding recursively") }
    var action = isOn && policy == .accordion ? try reveal(node) : Marking()
    action.set(.own, isOn, at: node)
    if recursively || policy == .forget || !isOn && policy == .accordion {
      action.set(.below, isOn && recursively, at: node)
    }
    return action
  }

  func reveal(_ node: Target) throws -> Marking<Target> {
    var action = policy == .accordion ? try setAll(false) : Marking()
    for ancestor in try ancestorsToMark(of: node, pastRoot: false) {
      action.set(.own, true, at: ancestor)
    }
    return action
  }

  func expandAll() throws -> Marking<Target> {
    try refuseInAccordion("expanding everything")
    return try setAll(true)
  }

  func setSelected(_ isOn: Bool, _ node: Target, recursively: Bool) throws -> Marking<Target> {
    if recursively { try refuseInSingle("\(isOn ? "selecting" : "deselecting") recursively") }
    var action = mode == .single && isOn ? try setAll(false) : Marking()
    action.set(.own, isOn, at: node)
    if recursively || mode == .cascade { action.set(.below, isOn, at: node) }
    guard mode == .cascade, !isOn else { return action }
    // An ancestor that loses its last child shows its own flag.
    for ancestor in try ancestorsToMark(of: node, pastRoot: true) {
      action.set(.own, false, at: ancestor)
    }
    return action
  }

  func selectAll() throws -> Marking<Target> {
    try refuseInSingle("selecting everything")
    return try setAll(true)
  }

  func setAll(_ isOn: Bool) throws -> Marking<Target> {
    Marking(marks: [Marking.Mark(node: try root(), reach: .below, isOn: isOn)])
  }

  func refuseInAccordion(_ action: String) throws {
    guard policy == .accordion else { return }
    throw EspalierError(
      .notAllowed,
      "an accordion keeps one branch open, so \(action) needs another expansion policy",
      remedies: [.changeSettings]
    )
  }

  func refuseInSingle(_ action: String) throws {
    guard mode == .single else { return }
    throw EspalierError(
      .notAllowed, "single selection holds one node, so \(action) needs another selection mode",
      remedies: [.changeSettings])
  }
}
