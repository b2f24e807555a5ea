import Espalier

/// Users' names, like ids, are told apart by their bytes.
typealias UserName = NodeID
