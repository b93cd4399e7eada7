AddOpTestCase(offset "ascend950pr_9599" "-DDTYPE_X=half")
AddOpTestCase(offset "ascend910B1" "-DDTYPE_X=int32_t -DANSWER=43" helpers)
