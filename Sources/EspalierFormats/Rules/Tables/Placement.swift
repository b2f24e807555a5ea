/// What a rule finds in a table: where its rows belong, and the columns that this settles.
struct Placement {
  let structure: TableLayout.Structure
  var basis: Proposal.Basis
  var id: Int?
  var name: Int?
  /// Whether it is only one of the ways to read what the table states.
  var isOpen: Bool = false

  init(
    _ structure: TableLayout.Structure, _ basis: Proposal.Basis, id: Int? = nil, name: Int? = nil
  ) {
    self.structure = structure
    self.basis = basis
    self.id = id
    self.name = name
  }

  var opened: Placement {
    var placement = self
    placement.isOpen = true
    return placement
  }
}
