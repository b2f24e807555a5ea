import EspalierSQLite

extension NodeID: Bindable {
  package func bind(to statement: Statement, at index: Int32) {
    statement.bind(text, at: index)
  }
}

extension NodeKey: Bindable {
  package func bind(to statement: Statement, at index: Int32) {
    statement.bind(blob: bytes, at: index)
  }
}

extension ExactText: Bindable {
  package func bind(to statement: Statement, at index: Int32) {
    statement.bind(text, at: index)
  }
}
