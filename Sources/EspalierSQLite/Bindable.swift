/// A value that can be a statement's parameter.
package protocol Bindable { func bind(to statement: Statement, at index: Int32) }

extension Int64: Bindable {
  package func bind(to statement: Statement, at index: Int32) {
    statement.bind(self, at: index)
  }
}

extension Int: Bindable {
  package func bind(to statement: Statement, at index: Int32) {
    statement.bind(Int64(self), at: index)
  }
}

extension Bool: Bindable {
  package func bind(to statement: Statement, at index: Int32) {
    statement.bind(self ? 1 : 0, at: index)
  }
}

extension String: Bindable {
  package func bind(to statement: Statement, at index: Int32) {
    statement.bind(self, at: index)
  }
}

extension [UInt8]: Bindable {
  package func bind(to statement: Statement, at index: Int32) {
    statement.bind(blob: self, at: index)
  }
}

extension Optional: Bindable where Wrapped: Bindable {
  package func bind(to statement: Statement, at index: Int32) {
    switch self {
    case .some(let value): value.bind(to: statement, at: index)
    case .none: statement.bindNull(at: index)
    }
  }
}

extension Bindable where Self: RawRepresentable, RawValue: Bindable {
  package func bind(to statement: Statement, at index: Int32) {
    rawValue.bind(to: statement, at: index)
  }
}
