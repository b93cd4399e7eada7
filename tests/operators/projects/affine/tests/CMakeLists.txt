AddOpTestCase(affine "ascend910b" "-DDTYPE_X=float -DDTYPE_BIAS=float -DDTYPE_Y=float")
