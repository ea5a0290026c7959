pdl_interp.func @matcher(%op: !pdl.operation) { %v = pdl_interp.get_result 9 of %op
%null = pdl_interp.get_defining_op of %v : !pdl.value
%operand = pdl_interp.get_operand 0 of %null
%far = pdl_interp.get_operand 5 of %null
%result = pdl_interp.get_result 0 of %null
%producer = pdl_interp.get_defining_op of %operand : !pdl.value
%type = pdl_interp.get_value_type of %v : !pdl.type
%result_type = pdl_interp.get_value_type of %result : !pdl.type
%k = pdl_interp.get_attribute "k" of %null
%k_type = pdl_interp.get_attribute_type of %k
pdl_interp.is_not_null %operand : !pdl.value -> ^no, ^b1
^b1: pdl_interp.is_not_null %far : !pdl.value -> ^no, ^b2
^b2: pdl_interp.is_not_null %result : !pdl.value -> ^no, ^b3
^b3: pdl_interp.is_not_null %producer : !pdl.operation -> ^no, ^b4
^b4: pdl_interp.is_not_null %type : !pdl.type -> ^no, ^b5
^b5: pdl_interp.check_type %result_type is i32 -> ^no, ^b6
^b6: pdl_interp.switch_attribute %k to [unit](^no) -> ^b7
^b7: pdl_interp.switch_type %k_type to [i32, none](^no, ^no) -> ^b8
^b8: pdl_interp.are_equal %type, %k_type : !pdl.type -> ^yes, ^no
^yes: pdl_interp.record_match @rewriters::@yes : benefit(1), loc([%op]) -> ^no
^no: pdl_interp.finalize }
module @rewriters { pdl_interp.func @yes() { pdl_interp.finalize } }
