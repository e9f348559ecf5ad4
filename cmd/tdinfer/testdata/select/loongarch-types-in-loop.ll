declare <4 x double> @llvm.loongarch.lasx.xvfrsqrte.d(<4 x double>)
