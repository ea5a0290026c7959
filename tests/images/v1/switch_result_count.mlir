pdl_interp.func @matcher(%op: !pdl.operation) { %v = pdl_interp.get_operand 9 of %op
%null = pdl_interp.get_defining_op of %v : !pdl.value
pdl_interp.check_operand_count of %null is 0 -> ^no, ^b1
^b1: pdl_interp.check_result_count of %null is 0 -> ^no, ^b2
^b2: pdl_interp.check_operand_count of %null is at_least 0 -> ^no, ^b3
^b3: pdl_interp.check_result_count of %null is at_least 0 -> ^no, ^b4
^b4: pdl_interp.switch_operand_count of %null to dense<0> : vector<1xi32>(^no) -> ^b5
^b5: pdl_interp.switch_result_count of %null to dense<0> : vector<1xi32>(^no) -> ^b6
^b6: pdl_interp.check_operation_name of %null is "t.a" -> ^no, ^b7
^b7: pdl_interp.switch_operation_name of %null to ["t.a"](^no) -> ^b8
^b8: pdl_interp.check_operand_count of %null is 0 -> ^b9, ^yes
^b9: pdl_interp.check_result_count of %null is 0 -> ^no, ^yes
^yes: pdl_interp.record_match @rewriters::@yes : benefit(1), loc([%op]) -> ^no
^no: pdl_interp.finalize }
module @rewriters { pdl_interp.func @yes() { pdl_interp.finalize } }
