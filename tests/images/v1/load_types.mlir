pdl_interp.func @matcher(%op: !pdl.operation) { %operands = pdl_interp.get_operands of %op : !pdl.range<value>
%types = pdl_interp.get_value_type of %operands : !pdl.range<type>
%pair = pdl_interp.create_types [i32, i32]
%none = pdl_interp.create_types []
pdl_interp.are_equal %types, %pair : !pdl.range<type> -> ^yes, ^next
^next: pdl_interp.are_equal %types, %none : !pdl.range<type> -> ^yes, ^no
^yes: pdl_interp.record_match @rewriters::@yes : benefit(1), loc([%op]) -> ^no
^no: pdl_interp.finalize }
module @rewriters { pdl_interp.func @yes() { pdl_interp.finalize } }
