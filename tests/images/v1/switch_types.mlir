pdl_interp.func @matcher(%op: !pdl.operation) { %v = pdl_interp.get_result 9 of %op
%null = pdl_interp.get_defining_op of %v : !pdl.value
%operands = pdl_interp.get_operands of %null : !pdl.range<value>
%results = pdl_interp.get_results of %null : !pdl.range<value>
%group = pdl_interp.get_results 0 of %null : !pdl.range<value>
%types = pdl_interp.get_value_type of %operands : !pdl.range<type>
%result_types = pdl_interp.get_value_type of %results : !pdl.range<type>
%first = pdl_interp.extract 0 of %types : !pdl.type
%empty = pdl_interp.create_range : !pdl.range<value>
%joined = pdl_interp.create_range %empty, %group : !pdl.range<value>, !pdl.range<value>
pdl_interp.is_not_null %joined : !pdl.range<value> -> ^no, ^b1
^b1: pdl_interp.is_not_null %first : !pdl.type -> ^no, ^b2
^b2: pdl_interp.check_types %types are [] -> ^no, ^b3
^b3: pdl_interp.switch_types %result_types to [[]](^no) -> ^b4
^b4: pdl_interp.are_equal %operands, %empty : !pdl.range<value> -> ^no, ^b5
^b5: pdl_interp.are_equal %operands, %results : !pdl.range<value> -> ^yes, ^no
^yes: pdl_interp.record_match @rewriters::@yes : benefit(1), loc([%op]) -> ^no
^no: pdl_interp.finalize }
module @rewriters { pdl_interp.func @yes() { pdl_interp.finalize } }
